import type { NatsAccess } from "../../shared/runtime/nats/connect.ts";
import { loadScenario, type ScenarioInput } from "../../shared/scenario/load.ts";
import type { Summary } from "../checker/summary.ts";
import type { RunControls } from "./controls.ts";

export interface RunOptions extends ScenarioInput, RunControls {
  /** Scenario time for each unit of wall time; 1 if left out. */
  speed?: number | undefined;
  /** A NATS server with JetStream. If left out, a private one is started. */
  nats?: string | NatsAccess | undefined;
  /** Gives every actor a process of its own. */
  isolate?: boolean | undefined;
  logLevel?: string | undefined;
}

/**
 * Runs a scenario as real processes over NATS, as `usurp run` does.
 *
 * @example
 * const summary = await run({ scenario: "rebalance", speed: 10, out: "runs/rebalance" });
 */
export async function run(options: RunOptions): Promise<Summary> {
  const { speed, nats, isolate, logLevel, out, onEvent, onProgress, signal, ...input } = options;
  const scenario = await loadScenario(input);
  const { runScenario } = await import("../cluster/live/run.ts");
  return runScenario(scenario, { speed, nats, isolate, logLevel, out, onEvent, onProgress, signal });
}
