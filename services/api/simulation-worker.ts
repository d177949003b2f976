/** The entry of a worker thread: it answers each job with its progress, and then its outcome. */
import { parentPort } from "node:worker_threads";
import { InputError } from "../../shared/scenario/input-error.ts";
import { type FromWorker, type JobControls, runJob, type ToWorker } from "./simulation-job.ts";

const post = (message: FromWorker) => parentPort?.postMessage(message);
const stop = new AbortController();
const controls: JobControls = { signal: stop.signal, onProgress: (progress) => post({ progress }) };

parentPort?.on("message", async (message: ToWorker) => {
  if (message === "abort") return stop.abort();
  try {
    post({ outcome: await runJob(message, controls) });
  } catch (error) {
    // An error loses its class on the way to another thread.
    if (!(error instanceof InputError)) throw error;
    post({ mistake: error.message });
  }
});
