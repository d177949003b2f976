/** Replays what an operator could have saved of a real run, and compares that with what the driver saw. */
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { readFixture, writeConf } from "./harness.ts";
import { simulateSeeds } from "./on-usurp.ts";
import { compareFigure, figuresOf, spreadOf } from "./outcome.ts";
import { temporaryFolder } from "./temporary-folder.ts";
import { workloadNamed } from "./workloads/index.ts";

export const SAMPLES = join(import.meta.dirname, "fixtures/samples");
export const SOURCES = ["log", "dumps"] as const;

const SEEDS = 3;
const DUMPS_TOLERANCE = 0.15;
const [LOG, APPS, NODES, RESULT] = [
  "resourcemanager.log",
  "rest/apps.json",
  "rest/nodes.json",
  "result.json",
];

/** A run's folder is named for its workload and its seed. */
export const workloadOf = (folder: string) => basename(folder).replace(/-\d+$/, "");

function fileIn(folder: string, name: string) {
  const file = join(folder, name);
  return existsSync(file) ? file : `${file}.gz`;
}

export const jobsOf = async (folder: string) => JSON.parse(await readFile(join(folder, RESULT), "utf8")).jobs;

export async function inputOf(folder: string, source: (typeof SOURCES)[number]) {
  const hadoopConf = [await writeConf(temporaryFolder(), workloadNamed(workloadOf(folder)))];
  if (source === "log") return { hadoopConf, trace: fileIn(folder, LOG) };
  return { hadoopConf, trace: fileIn(folder, APPS), nodes: fileIn(folder, NODES) };
}

export async function compareReplay(folder: string, source: (typeof SOURCES)[number]) {
  const real = figuresOf(Object.values(await jobsOf(folder)), Infinity);
  const { runs } = await readFixture(workloadOf(folder));
  const replays = await simulateSeeds(await inputOf(folder, source), SEEDS);
  return (["makespanMs", "meanJobMs", "preempted"] as const).map((figure) =>
    compareFigure(figure, [real], replays, {
      spread: spreadOf(figure, runs),
      ...(source === "dumps" && { tolerance: DUMPS_TOLERANCE }),
    }),
  );
}

/** Lines of the cluster's work, less the queues' running totals, which are most of the bytes. */
const isWorthKeeping = (line: string) =>
  /container_|application_|appattempt_|Preempting|NodeManager from|RackResolver/.test(line) &&
  !/ParentQueue|LeafQueue: (completedContainer|Reserved)|NMToken|reserv/.test(line);

/** Keeps a run small enough to commit. */
export async function saveSample(folder: string, to: string): Promise<void> {
  for (const name of [LOG, APPS, NODES]) {
    const text = await readFile(join(folder, name), "utf8");
    const kept = name === LOG ? `${text.split("\n").filter(isWorthKeeping).join("\n")}\n` : text;
    await mkdir(dirname(join(to, name)), { recursive: true });
    await writeFile(join(to, `${name}.gz`), gzipSync(kept, { level: 9 }));
  }
  await writeFile(join(to, RESULT), `${JSON.stringify({ jobs: await jobsOf(folder) })}\n`);
}
