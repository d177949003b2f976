/** Work that is shared out among lanes, each of them in this thread or in a worker thread. */
import { on } from "node:events";
import { parentPort, Worker } from "node:worker_threads";
import { packagePath } from "./package-path.ts";
import { InputError } from "./scenario/input-error.ts";

export interface JobControls<Progress> {
  /** Asks the job to end early. It still gives a result. */
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Does one job. For a worker thread, all three types must be plain data. */
export type Run<Job, Result, Progress = never> = (
  job: Job,
  controls: JobControls<Progress>,
) => Promise<Result>;

type ToThread<Job> = { job: Job } | "abort";
type FromThread<Result, Progress> = { progress: Progress } | { result: Result } | { mistake: string };

export class Pool<Job, Result, Progress = never> {
  readonly #drive: (run: Run<Job, Result, Progress>, signal: AbortSignal) => Promise<void>;
  readonly #failure = new AbortController();
  readonly #signal: AbortSignal;
  readonly #lanes: Promise<void>[] = [];

  /** `drive` feeds one lane until there is no job left, or its signal fires: by `stop`, or because a lane failed. */
  constructor(
    drive: (run: Run<Job, Result, Progress>, signal: AbortSignal) => Promise<void>,
    stop: AbortSignal | undefined,
  ) {
    this.#drive = drive;
    this.#signal = AbortSignal.any([this.#failure.signal, ...(stop ? [stop] : [])]);
  }

  addLane(run: Run<Job, Result, Progress>, close?: () => Promise<unknown>): void {
    const lane = this.#drive(run, this.#signal).catch((error) => this.#failure.abort(error));
    this.#lanes.push(lane.finally(close));
  }

  /** `entry` is a file of the bundle that calls `serveJobs`. */
  addThread(entry: string, workerData?: unknown): void {
    const worker = new Worker(packagePath(entry), { workerData, execArgv: [] });
    this.addLane(
      (job, controls) => runOn(worker, job, controls),
      () => worker.terminate(),
    );
  }

  /** Waits for every lane, even one that is added meanwhile, and throws the first failure. */
  async finish(): Promise<void> {
    for (const lane of this.#lanes) await lane;
    this.#failure.signal.throwIfAborted();
  }
}

async function runOn<Job, Result, Progress>(
  worker: Worker,
  job: Job,
  { signal, onProgress }: JobControls<Progress>,
): Promise<Result> {
  const post = (message: ToThread<Job>) => worker.postMessage(message);
  const abort = () => post("abort");
  signal.addEventListener("abort", abort);
  post({ job });
  try {
    const messages = on(worker, "message", { close: ["exit"] });
    for await (const [message] of messages as AsyncIterable<[FromThread<Result, Progress>]>) {
      if ("result" in message) return message.result;
      if ("mistake" in message) throw new InputError(message.mistake);
      onProgress?.(message.progress);
    }
    throw new Error("a worker thread exited in the middle of a run");
  } finally {
    signal.removeEventListener("abort", abort);
  }
}

/** The worker thread's side: answers each job with its progress, and then its result. */
export function serveJobs<Job, Result, Progress>(run: Run<Job, Result, Progress>): void {
  const post = (message: FromThread<Result, Progress>) => parentPort?.postMessage(message);
  const stop = new AbortController();
  const controls = { signal: stop.signal, onProgress: (progress: Progress) => post({ progress }) };
  parentPort?.on("message", async (message: ToThread<Job>) => {
    if (message === "abort") return stop.abort();
    try {
      post({ result: await run(message.job, controls) });
    } catch (error) {
      // An error loses its class on the way to another thread.
      if (!(error instanceof InputError)) throw error;
      post({ mistake: error.message });
    }
  });
}
