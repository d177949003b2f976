/** One of the simulations that `compare` or `probe` needs, as plain data that a worker thread can be sent. */
import type { Run } from "../../shared/pool.ts";
import type { Scenario } from "../../shared/scenario/model.ts";
import { type Claim, Stopwatch } from "../checker/probe/stopwatch.ts";
import type { Progress, Summary } from "../checker/summary.ts";
import { simulateScenario } from "../cluster/simulate.ts";

export interface Job {
  scenario: Scenario;
  out: string | undefined;
  /** Whether it is a probe's, with a claimant to be timed. */
  probing?: boolean;
}

export interface Outcome {
  summary: Summary;
  /** How a probe's claimant fared. */
  claim: Claim | undefined;
}

export const runJob: Run<Job, Outcome, Progress> = async ({ scenario, out, probing }, controls) => {
  const stopwatch = probing ? new Stopwatch() : undefined;
  const summary = await simulateScenario(scenario, { ...controls, out, onEvent: stopwatch?.observe });
  return { summary, claim: stopwatch?.claim };
};
