/** Runs simulations that do not depend on each other, on as many cores as are worth it. */
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { Pool } from "../../shared/pool.ts";
import type { Progress } from "../checker/summary.ts";
import type { RunControls } from "./controls.ts";
import { type Job, type Outcome, runJob } from "./simulation-job.ts";

/** A worker needs a second or so to warm up, so quick work is best done without any. */
const ALONE_WALL_MS = 500;
/** What the largest simulations need. */
const BYTES_FOR_A_THREAD = 2 * 2 ** 30;

export interface EachControls extends Pick<RunControls, "onProgress" | "signal"> {
  /** Simulations at once. By default one for each core, as far as memory allows, once the work proves long. */
  jobs?: number | undefined;
}

/** The outcomes, in the order of the jobs. After an abort, those that had not begun are left out. */
export async function simulateEach(
  jobs: (() => Job | Promise<Job>)[],
  controls: EachControls,
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  const waiting = jobs.entries();
  const running = new Set<number>();
  let begun = 0;
  const pool = new Pool<Job, Outcome, Progress>(async (run, signal) => {
    for (const [index, jobOf] of waiting) {
      if (signal.aborted) return;
      begun++;
      running.add(index);
      // The oldest job speaks for all, so that the figures do not flicker between them.
      const onProgress = (progress: Progress) =>
        index === Math.min(...running) && controls.onProgress?.(progress);
      outcomes[index] = await run(await jobOf(), { signal, onProgress });
      running.delete(index);
      await setImmediate();
    }
  }, controls.signal);
  const addThreads = () => {
    const count = Math.min(jobs.length - begun, (controls.jobs ?? threadsAfforded()) - 1);
    for (let added = 0; added < count; added++) pool.addThread("dist/simulation-worker.js");
  };

  pool.addLane(runJob);
  const timer = controls.jobs ? void addThreads() : setTimeout(addThreads, ALONE_WALL_MS);
  await pool.finish().finally(() => clearTimeout(timer));
  return outcomes;
}

const threadsAfforded = () =>
  Math.min(availableParallelism(), Math.floor(process.availableMemory() / BYTES_FOR_A_THREAD));
