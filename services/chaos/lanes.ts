/** Where seeds are run: in this thread, in a worker thread, or as real processes. */
import { once } from "node:events";
import { rmSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { packagePath } from "../../shared/package-path.ts";
import type { ScenarioInput } from "../../shared/scenario/load.ts";
import { pairsReached } from "./coverage.ts";
import type { Planner } from "./plan.ts";
import { addTo, emptyTally, type Tally, tallyOf } from "./tally.ts";
import { type Play, runTrial } from "./trial.ts";

export interface Lane {
  run(seeds: number[]): Promise<Tally>;
  close?(): Promise<unknown>;
}

/** All that a worker needs. */
export interface Brief {
  input: ScenarioInput;
  failOn: readonly string[];
}

export function simulatedLane(plan: Planner, failOn: readonly string[], play?: Play): Lane {
  return {
    async run(seeds) {
      const tally = emptyTally();
      const before = pairsReached();
      for (const seed of seeds) addTo(tally, tallyOf(seed, await runTrial(await plan(seed), failOn, play)));
      return { ...tally, pairs: pairsReached(before) };
    },
  };
}

export function workerLane(brief: Brief, signal: AbortSignal | undefined): Lane {
  const worker = new Worker(packagePath("dist/chaos-worker.js"), { workerData: brief });
  return {
    async run(seeds) {
      worker.postMessage(seeds);
      const [tally] = await once(worker, "message", signal ? { signal } : {}).catch((error) => {
        if (signal?.aborted) return [emptyTally()];
        throw error;
      });
      return tally;
    },
    close: () => worker.terminate(),
  };
}

export interface LiveSettings {
  speed: number;
  signal: AbortSignal | undefined;
  /** Where a seed's run is kept, until it has passed. */
  folderOf(seed: number): string;
}

export function liveLane(
  plan: Planner,
  failOn: readonly string[],
  { speed, signal, folderOf }: LiveSettings,
): Lane {
  return {
    async run(seeds) {
      const { runScenario } = await import("../cluster/live/run.ts");
      const tally = emptyTally();
      for (const seed of seeds) {
        const out = folderOf(seed);
        const play: Play = (scenario, { onEvent }) => runScenario(scenario, { speed, out, signal, onEvent });
        const result = tallyOf(seed, await runTrial(await plan(seed), failOn, play));
        if (!signal?.aborted) addTo(tally, result);
        if (signal?.aborted || result.failures.length + result.unknown.length === 0) {
          rmSync(out, { recursive: true, force: true });
        }
      }
      return tally;
    },
  };
}
