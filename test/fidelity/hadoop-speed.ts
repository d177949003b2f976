/** How fast Hadoop's own ResourceManager can go on this machine. Each measurement takes about a minute. */
import type { Scenario } from "../../shared/scenario/model.ts";
import { writeConf } from "./harness.ts";
import { loopbackAddress, type Plan, type RealRun, runOnHadoop } from "./real-rm.ts";
import { temporaryFolder } from "./temporary-folder.ts";
import { capacityKeys, queues } from "./workloads/parts.ts";

type Sample = RealRun["samples"][number];

const RUN_MS = 45_000;
const WINDOW_MS = 15_000;
const SAMPLE_EVERY_MS = 5000;

/** No waiting for locality, and no limit on what one heartbeat places. */
const FASTEST = capacityKeys({
  "node-locality-delay": -1,
  "rack-locality-additional-delay": 0,
  "per-node-heartbeat.maximum-container-assignments": -1,
  "per-node-heartbeat.maximum-offswitch-assignments": 10_000,
  "maximum-applications": 1_000_000,
});

/** The count's best rate a second over any window of the run, which leaves out the JVM's warm-up. */
async function bestRate({ nodes, apps }: Pick<Plan, "nodes" | "apps">, count: (sample: Sample) => number) {
  const names = [...new Set(["default", ...apps.map(({ queue }) => queue)])];
  const folder = temporaryFolder();
  await writeConf(folder, {
    keys: { ...FASTEST, ...queues(Object.fromEntries(names.map((name) => [name, "1w"]))) },
  });
  const sampleAtMs = Array.from({ length: RUN_MS / SAMPLE_EVERY_MS }, (_, index) => index * SAMPLE_EVERY_MS);
  const { samples } = await runOnHadoop(folder, {
    seed: 1,
    untilMs: RUN_MS,
    nodes,
    apps,
    sampleAtMs,
    fullSpeed: true,
  });
  const rates = samples.map((from) => {
    const to = samples.find(({ atMs }) => atMs - from.atMs >= WINDOW_MS - SAMPLE_EVERY_MS / 2);
    return to ? ((count(to) - count(from)) * 1000) / (to.atMs - from.atMs) : 0;
  });
  return Math.round(Math.max(...rates));
}

/** Runs the scenario's nodes and apps with tasks `speed` times as short, so that only the scheduler holds it back. */
export function hadoopContainersPerSecond({ nodes, apps }: Scenario, speed = 100): Promise<number> {
  const hurried = apps.map((app) => ({
    ...app,
    atMs: Math.round(app.atMs / speed),
    tasks: app.tasks.map((group) => ({
      ...group,
      durationMs: group.durationMs && Math.round(group.durationMs / speed),
    })),
  }));
  return bestRate({ nodes, apps: hurried }, ({ granted }) => granted);
}

/**
 * How many idle nodes' heartbeats it handles in a second, when `offered` nodes try for one each. A result near
 * `offered` means that it could hold more. The heartbeats cross no network, which flatters it.
 */
export function hadoopNodesHeld(offered = 60_000): Promise<number> {
  const nodes = Array.from({ length: offered }, (_, index) => ({
    name: loopbackAddress(index),
    rack: "/default-rack",
    label: "",
    memory: 10_240,
    vcores: 10,
  }));
  return bestRate({ nodes, apps: [] }, ({ nodeBeats, backlog }) => nodeBeats - backlog);
}
