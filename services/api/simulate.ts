import { loadScenario, type ScenarioInput } from "../../shared/scenario/load.ts";
import type { Summary } from "../checker/summary.ts";
import { simulateScenario } from "../cluster/simulate.ts";
import type { RunControls } from "./controls.ts";

export type SimulateOptions = ScenarioInput & RunControls;

/**
 * Runs a scenario in virtual time, as `usurp sim` does. A mistake in the input rejects with `InputError`.
 *
 * @example
 * const { verdict, preemption } = await simulate({ scenario: "rebalance", set: { policy: "hadoop" } });
 */
export async function simulate(options: SimulateOptions): Promise<Summary> {
  const { out, onEvent, onProgress, signal, ...input } = options;
  return simulateScenario(await loadScenario(input), { out, onEvent, onProgress, signal });
}
