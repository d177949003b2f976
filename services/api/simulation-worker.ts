/** The entry of a worker thread for `compare` and `probe`. */
import { serveJobs } from "../../shared/pool.ts";
import { runJob } from "./simulation-job.ts";

serveJobs(runJob);
