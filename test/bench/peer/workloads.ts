/** What both sides run: the same two files, in SLS's own formats. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { temporaryFolder } from "../../fidelity/temporary-folder.ts";
import { trace } from "../inputs.ts";

export interface Workload {
  trace: string;
  nodes: string;
  /** They are equal. */
  queues: string[];
}

const FOUR_QUEUES = ["a", "b", "c", "d"];
export const YAS: Workload = {
  trace: trace("yas-slsjobs.json.gz"),
  nodes: trace("yas-slsnodes.json"),
  queues: FOUR_QUEUES,
};

/** Hadoop walks a queue's apps for each container, and so takes minutes to start thousands in four queues. */
const MANY_QUEUES = Array.from({ length: 50 }, (_, index) => `q${index}`);
const NODES_PER_RACK = 40;
const ARRIVING_OVER_MS = 20_000;
const LONG_TASKS = 5;
const AN_HOUR_MS = 3_600_000;

function saved(records: object[]): string {
  const file = join(temporaryFolder(), "records.json");
  writeFileSync(file, records.map((record) => JSON.stringify(record)).join("\n"));
  return file;
}

function racks(nodes: number, gb: number): string {
  const node = (index) => ({ node: `node-${index}`, "memory-mb": gb * 1024, vcores: gb });
  return saved(
    Array.from({ length: nodes / NODES_PER_RACK }, (_, rack) => ({
      rack: `rack-${rack}`,
      nodes: Array.from({ length: NODES_PER_RACK }, (_, slot) => node(rack * NODES_PER_RACK + slot)),
    })),
  );
}

function jobs(queues: string[], count: number, overMs: number, tasks: number, durationMs: number) {
  const trace = saved(
    Array.from({ length: count }, (_, index) => ({
      "job.id": `job_${index}`,
      "job.start.ms": Math.floor((index * overMs) / count),
      "job.queue.name": queues[index % queues.length],
      "job.tasks": [{ count: tasks, "container.type": "map", "container.duration.ms": durationMs }],
    })),
  );
  return { trace, queues };
}

/** More short tasks than either side can finish, with room for all that it can place. */
export const busy = (): Workload => ({
  ...jobs(FOUR_QUEUES, 400, 0, 10_000, 100),
  nodes: racks(1000, 128),
});

/** An AM for each ten nodes, with tasks that outlast the run. */
export const large = (nodes: number): Workload => ({
  ...jobs(MANY_QUEUES, nodes / 10, ARRIVING_OVER_MS, LONG_TASKS, AN_HOUR_MS),
  nodes: racks(nodes, 8),
});

export const containersOfLarge = (nodes: number) => (nodes / 10) * (LONG_TASKS + 1);

/** The yas trace with its tasks this many times as short. Its jobs all arrive at 0. */
export function compressedYas(times: number): Workload {
  const lines = gunzipSync(readFileSync(YAS.trace)).toString().trim().split("\n");
  const shortened = (key, value) => (key.endsWith(".ms") ? Math.ceil(value / times) : value);
  return { ...YAS, trace: saved(lines.map((line) => JSON.parse(line, shortened))) };
}
