/** The entry of a worker thread: it answers each list of seeds with their tally. */
import { workerData } from "node:worker_threads";
import { serveJobs } from "../../shared/pool.ts";
import { type Brief, simulatedLane } from "./lanes.ts";
import { planner } from "./plan.ts";

const { input, failOn } = workerData as Brief;
serveJobs(simulatedLane(await planner(input), failOn));
