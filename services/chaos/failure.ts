/** Why a run counts as failed. */
export interface Failure {
  /** A rule of the checker, a finding that `failOn` names, or one of the demands in `liveness.ts`. */
  rule: string;
  t: number;
  message: string;
  /** The name of the app that did not finish. */
  app?: string;
  /** For what is no violation: the `expect` that makes a replay fail as well. */
  expect?: object;
}
