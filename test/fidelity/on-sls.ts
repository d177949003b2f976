/** Runs a workload on Hadoop's own Scheduler Load Simulator, as a check on the driver. */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { TaskGroup } from "../../shared/protocol/work.ts";
import type { AppSpec } from "../../shared/scenario/model.ts";
import { MAP, REDUCE } from "../../shared/scenario/traces/trace.ts";
import { runSls } from "../bench/sls/run.ts";
import { planOf, writeConf } from "./harness.ts";
import { figuresOf } from "./outcome.ts";
import { LAGGED } from "./real-rm.ts";
import { WORKLOADS, workloadNamed } from "./workloads/index.ts";
import { MONITOR, type Workload } from "./workloads/parts.ts";

/** The time that SLS gets to load its classes, before the first job. */
const LEAD_MS = 5000;
/** SLS fails a job whose AM is preempted, and does not find a nested fair queue by its short name. */
const BEYOND_SLS = ["fair-mixed-drf", "fair-crowd", "fair-pile-up", "blind-drf"];

/** Its jobs are maps and then reduces, with no priority, and it always turns capacity preemption on. */
function fitsSls(workload: Workload): boolean {
  const isPlain = ({ prefer, require, atMs, after = MAP.name }: TaskGroup) =>
    !prefer && !require && !atMs && after === MAP.name;
  return (
    Boolean(workload.allocations ?? workload.keys[MONITOR]) &&
    planOf(workload).apps.every(({ priority, label, tasks }) => !priority && !label && tasks.every(isPlain))
  );
}

export const ON_SLS = Object.keys(WORKLOADS).filter(
  (name) => fitsSls(workloadNamed(name)) && !BEYOND_SLS.includes(name),
);

const slsJob = ({ name, queue, user, atMs, am, tasks }: AppSpec) => ({
  "am.type": "mapreduce",
  "am.memory-mb": am.memory,
  "am.vcores": am.vcores,
  "job.id": name,
  "job.queue.name": queue,
  "job.user": user,
  "job.start.ms": LEAD_MS + atMs,
  "job.end.ms": LEAD_MS + atMs + 1,
  "job.tasks": tasks.map(({ count, memory, vcores, durationMs, after }) => ({
    count,
    "container.memory-mb": memory,
    "container.vcores": vcores,
    "container.duration.ms": durationMs,
    "container.type": (after ? REDUCE : MAP).name,
    "container.priority": (after ? REDUCE : MAP).priority,
  })),
});

export async function measureOnSls(workload: Workload, folder: string, { seed }: { seed: number }) {
  await writeConf(folder, workload);
  const plan = planOf(workload);
  const [trace, nodes] = [join(folder, "jobs.json"), join(folder, "nodes.json")];
  const topology = plan.nodes.map(({ name, memory, vcores }) => ({
    node: name,
    "memory-mb": memory,
    vcores,
  }));
  await writeFile(trace, plan.apps.map((app) => JSON.stringify(slsJob(app))).join("\n"));
  await writeFile(nodes, JSON.stringify({ rack: "default-rack", nodes: topology }));
  const { apps, samples } = await runSls(folder, { trace, nodes, untilMs: LEAD_MS + plan.untilMs });
  // SLS can end an AM's container before the AM has unregistered, and so fail a job that had done its work.
  const spoilt = apps.some(({ state }) => state === "FAILED");
  if (spoilt) throw Object.assign(new Error("SLS failed a job"), { exitCode: LAGGED });
  const zeroMs = Math.min(...apps.map(({ submitMs }) => submitMs));
  const jobs = apps.map(({ state, submitMs, finishMs, preempted }) => ({
    submittedMs: submitMs - zeroMs,
    startedMs: state === "ACCEPTED" ? null : submitMs - zeroMs,
    endedMs: finishMs ? finishMs - zeroMs : null,
    preempted,
  }));
  const maxLagMs = Math.max(...samples.filter(({ atMs }) => atMs > zeroMs).map(({ lagMs }) => lagMs));
  return { seed, ...figuresOf(jobs, plan.untilMs), maxLagMs };
}
