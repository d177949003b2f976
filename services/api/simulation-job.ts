/** One of the simulations that `compare` or `probe` needs, as plain data that a worker thread can be sent. */
import type { Scenario } from "../../shared/scenario/model.ts";
import { type Claim, Stopwatch } from "../checker/probe/stopwatch.ts";
import type { Progress, Summary } from "../checker/summary.ts";
import { simulateScenario } from "../cluster/simulate.ts";
import type { RunControls } from "./controls.ts";

export interface Job {
  scenario: Scenario;
  out: string | undefined;
}

export interface Outcome {
  summary: Summary;
  /** How a probe's claimant fared. */
  claim: Claim;
}

export type JobControls = Pick<RunControls, "onProgress" | "signal">;

export type ToWorker = Job | "abort";
export type FromWorker = { progress: Progress } | { outcome: Outcome } | { mistake: string };

export async function runJob({ scenario, out }: Job, controls: JobControls): Promise<Outcome> {
  const { observe, claim } = new Stopwatch();
  return { summary: await simulateScenario(scenario, { ...controls, out, onEvent: observe }), claim };
}
