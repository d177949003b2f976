/** How seeds are run: simulated, or as real processes. A run that is cut short counts for nothing. */
import { rmSync } from "node:fs";
import type { Run } from "../../shared/pool.ts";
import type { ScenarioInput } from "../../shared/scenario/load.ts";
import { simulateScenario } from "../cluster/simulate.ts";
import { pairsReached } from "./coverage.ts";
import type { Planner } from "./plan.ts";
import { addTo, emptyTally, type Tally, tallyOf } from "./tally.ts";
import { type Play, runTrial } from "./trial.ts";

export type Lane = Run<number[], Tally>;

/** All that a worker needs. */
export interface Brief {
  input: ScenarioInput;
  failOn: readonly string[];
}

export function simulatedLane(plan: Planner, failOn: readonly string[]): Lane {
  return async (seeds, { signal }) => {
    const tally = emptyTally();
    const before = pairsReached();
    const play: Play = (scenario, { onEvent }) => simulateScenario(scenario, { onEvent, signal });
    for (const seed of seeds) {
      const trial = await runTrial(await plan(seed), failOn, play);
      if (signal.aborted) break;
      addTo(tally, tallyOf(seed, trial));
    }
    return { ...tally, pairs: pairsReached(before) };
  };
}

export interface LiveSettings {
  speed: number;
  /** Where a seed's run is kept, until it has passed. */
  folderOf(seed: number): string;
}

export function liveLane(plan: Planner, failOn: readonly string[], { speed, folderOf }: LiveSettings): Lane {
  return async (seeds, { signal }) => {
    const { runScenario } = await import("../cluster/live/run.ts");
    const tally = emptyTally();
    for (const seed of seeds) {
      const out = folderOf(seed);
      const play: Play = (scenario, { onEvent }) => runScenario(scenario, { speed, out, signal, onEvent });
      const result = tallyOf(seed, await runTrial(await plan(seed), failOn, play));
      if (signal.aborted || result.failures.length + result.unknown.length === 0) {
        rmSync(out, { recursive: true, force: true });
      }
      if (signal.aborted) break;
      addTo(tally, result);
    }
    return tally;
  };
}
