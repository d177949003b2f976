/** Replays what an operator could have saved of a real run, and compares that with what the driver saw. */
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { gzipSync } from "node:zlib";
import { readFixture, scenarioOf, writeConf } from "./harness.ts";
import { simulateSeeds } from "./on-usurp.ts";
import { compareFigure, figuresOf, spreadOf } from "./outcome.ts";
import { temporaryFolder } from "./temporary-folder.ts";
import { WORKLOADS, workloadNamed } from "./workloads/index.ts";

export const SAMPLES = join(import.meta.dirname, "fixtures/samples");
export const SOURCES = ["log", "dumps"] as const;
type Source = (typeof SOURCES)[number];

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

/** `under` names the workload whose Hadoop files are used. */
export async function inputOf(folder: string, source: Source, under = workloadOf(folder)) {
  const hadoopConf = [await writeConf(temporaryFolder(), workloadNamed(under))];
  if (source === "log") return { hadoopConf, trace: fileIn(folder, LOG) };
  return { hadoopConf, trace: fileIn(folder, APPS), nodes: fileIn(folder, NODES) };
}

/** The other workloads that differ from this one only in their settings. */
export function siblingsOf(name: string): string[] {
  const workOf = (one: string) => scenarioOf(workloadNamed(one));
  return Object.keys(WORKLOADS).filter(
    (other) => other !== name && isDeepStrictEqual(workOf(other), workOf(name)),
  );
}

/** Beside the run itself or, `under` a sibling's settings, beside the mean of Hadoop's runs of that sibling. */
export async function compareReplay(folder: string, source: Source, under = workloadOf(folder)) {
  const { runs } = await readFixture(under);
  const isAsRun = under === workloadOf(folder);
  const real = isAsRun ? [figuresOf(Object.values(await jobsOf(folder)), Infinity)] : runs;
  const keepsPhase = isAsRun && source === "log" && !workloadNamed(under).allocations;
  const replays = await simulateSeeds(await inputOf(folder, source, under), SEEDS, { keepsPhase });
  return (["makespanMs", "meanJobMs", "preempted"] as const).map((figure) =>
    compareFigure(figure, real, replays, {
      spread: spreadOf(figure, runs),
      ...(source === "dumps" && { tolerance: DUMPS_TOLERANCE }),
    }),
  );
}

/** Lines of the cluster's work, less the queues' running totals, which are most of the bytes. */
const isWorthKeeping = (line: string) =>
  /container_|application_|appattempt_|Preempting|Starting SchedulingMonitor|NodeManager from|RackResolver/.test(
    line,
  ) && !/ParentQueue|LeafQueue: (completedContainer|Reserved)|NMToken|reserv/.test(line);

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
