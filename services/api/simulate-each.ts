/** Runs simulations that do not depend on each other, on as many cores as are worth it. */
import { on } from "node:events";
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { packagePath } from "../../shared/package-path.ts";
import { InputError } from "../../shared/scenario/input-error.ts";
import type { Progress } from "../checker/summary.ts";
import {
  type FromWorker,
  type Job,
  type JobControls,
  type Outcome,
  runJob,
  type ToWorker,
} from "./simulation-job.ts";

/** A worker needs a second or so to warm up, so quick work is best done without any. */
const ALONE_WALL_MS = 500;
/** What the largest simulations need. */
const BYTES_FOR_A_THREAD = 2 * 2 ** 30;

type Run = (job: Job, controls: JobControls) => Promise<Outcome>;

export interface EachControls extends JobControls {
  /** Simulations at once. By default one for each core, as far as memory allows, once the work proves long. */
  jobs?: number | undefined;
}

/** The outcomes, in the order of the jobs. After an abort, those that had not begun are left out. */
export async function simulateEach(jobs: (() => Job)[], controls: EachControls): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...(controls.signal ? [controls.signal] : [])]);
  const waiting = jobs.entries();
  const running = new Set<number>();
  let begun = 0;
  const drive = async (run: Run) => {
    for (const [index, jobOf] of waiting) {
      if (signal.aborted) return;
      begun++;
      running.add(index);
      // The oldest job speaks for all, so that the figures do not flicker between them.
      const onProgress = (progress: Progress) =>
        index === Math.min(...running) && controls.onProgress?.(progress);
      outcomes[index] = await run(jobOf(), { signal, onProgress });
      running.delete(index);
      await setImmediate();
    }
  };
  const lanes: Promise<void>[] = [];
  const addLane = (lane: Promise<void>) => lanes.push(lane.catch((error) => failure.abort(error)));
  const addWorkers = () => {
    const count = Math.min(jobs.length - begun, (controls.jobs ?? threadsAfforded()) - 1);
    for (let added = 0; added < count; added++) addLane(inWorker(drive));
  };

  addLane(drive(runJob));
  const timer = controls.jobs ? void addWorkers() : setTimeout(addWorkers, ALONE_WALL_MS);
  // The list grows while the first lane runs.
  for (const lane of lanes) await lane;
  clearTimeout(timer);
  failure.signal.throwIfAborted();
  return outcomes;
}

const threadsAfforded = () =>
  Math.min(availableParallelism(), Math.floor(process.availableMemory() / BYTES_FOR_A_THREAD));

async function inWorker(drive: (run: Run) => Promise<void>): Promise<void> {
  const worker = new Worker(packagePath("dist/simulation-worker.js"), { execArgv: [] });
  try {
    await drive((job, controls) => runOn(worker, job, controls));
  } finally {
    await worker.terminate();
  }
}

async function runOn(worker: Worker, job: Job, { signal, onProgress }: JobControls): Promise<Outcome> {
  const abort = () => worker.postMessage("abort" satisfies ToWorker);
  signal?.addEventListener("abort", abort);
  worker.postMessage(job satisfies ToWorker);
  try {
    for await (const [message] of on(worker, "message", { close: ["exit"] }) as AsyncIterable<[FromWorker]>) {
      if ("outcome" in message) return message.outcome;
      if ("mistake" in message) throw new InputError(message.mistake);
      onProgress?.(message.progress);
    }
    throw new Error(`the thread that simulated ${job.scenario.name} exited`);
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}
