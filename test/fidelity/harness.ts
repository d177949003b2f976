/** Turns a workload into the Hadoop files that both sides read, and keeps what Hadoop measured. */
import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseScenario } from "../../shared/scenario/load.ts";
import { type Figures, figuresOf } from "./outcome.ts";
import { type Plan, runOnHadoop } from "./real-rm.ts";
import type { Workload } from "./workloads/parts.ts";

/** The throwaway app that comes before every real run, and so is in its log. */
export const WARM_UP = "warm-up";

const FAIR_SCHEDULER = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler";

/** A few runs at random phases of the preemption monitor can all fall alike, so both sides spread theirs evenly. */
export const phaseOf = (seed: number, seeds: number) => (seed - 0.5) / seeds;

export async function writeConf(
  folder: string,
  { keys, allocations }: Pick<Workload, "keys" | "allocations">,
) {
  const conf = join(folder, "conf");
  await mkdir(conf, { recursive: true });
  const all = Object.entries({
    ...keys,
    ...(allocations && { "yarn.resourcemanager.scheduler.class": FAIR_SCHEDULER }),
  });
  const xml = (capacity: boolean) => {
    const properties = all
      .filter(([key]) => key.startsWith("yarn.scheduler.capacity.") === capacity)
      .map(([key, value]) => `  <property><name>${key}</name><value>${value}</value></property>\n`);
    return `<configuration>\n${properties.join("")}</configuration>\n`;
  };
  await writeFile(join(conf, "yarn-site.xml"), xml(false));
  if (allocations)
    await writeFile(join(conf, "fair-scheduler.xml"), `<allocations>${allocations}</allocations>\n`);
  else await writeFile(join(conf, "capacity-scheduler.xml"), xml(true));
  return conf;
}

export const scenarioOf = ({ nodes, apps, until }: Workload) => ({
  cluster: { nodes },
  apps,
  until,
  defaults: { onPreempt: "ignore" },
});

/** The queues are Hadoop's business; only nodes and apps are wanted from this reading. */
export function planOf(workload: Workload) {
  const {
    nodes,
    apps,
    untilMs = 0,
  } = parseScenario({ ...scenarioOf(workload), scheduler: { type: "fair" } });
  return { nodes, apps, untilMs };
}

export async function measureOnHadoop(
  workload: Workload,
  folder: string,
  options: Omit<Plan, "nodes" | "apps" | "untilMs">,
) {
  await writeConf(folder, workload);
  const { nodes, apps, untilMs } = planOf(workload);
  const tasks = [{ count: 2, memory: 1024, vcores: 1, durationMs: 0 }];
  const warmUp = apps[0] && { ...apps[0], name: WARM_UP, atMs: 0, tasks };
  const { jobs, maxLagMs } = await runOnHadoop(folder, { ...options, warmUp, nodes, apps, untilMs });
  return { seed: options.seed, phase: options.phase, ...figuresOf(Object.values(jobs), untilMs), maxLagMs };
}

export interface Fixture {
  /** Of the workload that was measured, so that an edited one cannot pass on old figures. */
  digest: string;
  /** A run without a `phase` began at any phase of the ResourceManager's timers. */
  runs: (Figures & { seed: number; phase?: number | undefined; maxLagMs: number })[];
}

export const digestOf = ({ about: _, ...measured }: Workload) =>
  createHash("sha256").update(JSON.stringify(measured)).digest("hex").slice(0, 16);

export const fixturePath = (name: string) => join(import.meta.dirname, "fixtures", `${name}.json`);

export async function readFixture(name: string): Promise<Fixture> {
  return JSON.parse(await readFile(fixturePath(name), "utf8"));
}

export async function writeFixture(name: string, { digest, runs }: Fixture): Promise<void> {
  const rows = runs.toSorted((a, b) => a.seed - b.seed).map((run) => `    ${JSON.stringify(run)}`);
  await writeFile(
    fixturePath(name),
    `{\n  "digest": "${digest}",\n  "runs": [\n${rows.join(",\n")}\n  ]\n}\n`,
  );
}
