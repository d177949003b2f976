/** The entry of a worker thread: it answers each list of seeds with their tally. */
import { parentPort, workerData } from "node:worker_threads";
import { type Brief, simulatedLane } from "./lanes.ts";
import { planner } from "./plan.ts";

const { input, failOn } = workerData as Brief;
const lane = simulatedLane(await planner(input), failOn);
parentPort?.on("message", async (seeds: number[]) => parentPort?.postMessage(await lane.run(seeds)));
