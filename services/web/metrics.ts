/** `/metrics`, for Prometheus. The figures are the checker's, so they go on through a failover of the RM. */
import { Counter, Gauge, Registry } from "prom-client";
import type { JobFigures, PreemptionFigures, Progress, Summary } from "../checker/summary.ts";

const MB = 2 ** 20;
const GB = 2 ** 30;

type Labels = Record<string, string>;
type Sample = [labels: Labels, value: number];

/** A name that ends in `_total` is a counter. Seconds are the scenario's. */
type Metric = [name: string, help: string, samples: number | Sample[]];

export async function metricsText(summary: Summary, progress: Progress): Promise<string> {
  const registry = new Registry();
  for (const [name, help, values] of [
    ...clusterMetrics(summary, progress),
    ...queueMetrics(summary),
    ...appMetrics(summary),
  ]) {
    const samples: Sample[] = typeof values === "number" ? [[{}, values]] : values;
    if (samples.length === 0) continue;
    const options = {
      name: `usurp_${name}`,
      help,
      labelNames: Object.keys(samples[0]?.[0] ?? {}),
      registers: [registry],
    };
    const metric = name.endsWith("_total") ? new Counter(options) : new Gauge(options);
    for (const [labels, value] of samples) metric.inc(labels, value);
  }
  return registry.metrics();
}

function labelled<Key extends string>(label: string, values: Record<Key, number>, keys: Key[]): Sample[] {
  return keys.map((key) => [{ [label]: key }, values[key]]);
}

function clusterMetrics(summary: Summary, { nowMs, cluster, containers, violations }: Progress): Metric[] {
  const { apps, tasks, counts } = summary;
  return [
    ["clock_seconds", "The scenario's clock.", nowMs / 1000],
    ["nodes", "Nodes in service.", cluster.nodes],
    ["memory_bytes", "The memory of the nodes in service.", cluster.memoryMb * MB],
    ["memory_used_bytes", "The memory of all containers.", cluster.usedMb * MB],
    ["containers", "Containers that have not ended.", containers.live],
    ["containers_granted_total", "Containers granted.", containers.granted],
    ["tasks_done_total", "Tasks done.", tasks.done],
    ["apps", "Apps that have not ended.", apps.unfinished],
    ["apps_ended_total", "Apps that ended.", labelled("outcome", apps, ["succeeded", "failed", "killed"])],
    ["violations_total", "Breaches of the protocol or an invariant.", violations],
    ["remarks_total", "Findings and violations, by rule.", labelled("rule", counts, Object.keys(counts))],
  ];
}

function queueMetrics({ queues }: Summary): Metric[] {
  const leaves = Object.entries(queues).flatMap(([queue, figures]) =>
    figures.leaf ? { queue, ...figures } : [],
  );
  const each = (value: (leaf: (typeof leaves)[number]) => number): Sample[] =>
    leaves.map((leaf) => [{ queue: leaf.queue }, value(leaf)]);
  const preempted = (key: keyof PreemptionFigures, unit = 1) =>
    each(({ preemption }) => preemption[key] * unit);
  return [
    ["queue_used_bytes", "The memory of a leaf's containers.", each((leaf) => leaf.usedMb * MB)],
    ["queue_pending_bytes", "The memory that a leaf asks for.", each((leaf) => leaf.pendingMb * MB)],
    ["queue_guarantee_bytes", "The memory that a leaf is guaranteed.", each((leaf) => leaf.guaranteeMb * MB)],
    [
      "queue_starved_seconds_total",
      "Time spent short of guarantee and demand.",
      each((leaf) => leaf.starvedMs / 1000),
    ],
    [
      "queue_starved_byte_seconds_total",
      "The shortfall over that time.",
      each((leaf) => leaf.starvedGbSeconds * GB),
    ],
    ["preemption_warned_total", "Containers that got a notice.", preempted("warned")],
    ["preemption_cancelled_total", "Notices that were cancelled.", preempted("cancelled")],
    ["preemption_yielded_total", "Containers that their AM gave up.", preempted("yielded")],
    ["preemption_killed_total", "Containers killed by preemption.", preempted("killed")],
    ["preemption_useless_total", "Containers taken for no starved queue's gain.", preempted("useless")],
    ["preemption_lost_byte_seconds_total", "Work lost to preemption.", preempted("lostGbSeconds", GB)],
    ["preemption_saved_byte_seconds_total", "Work saved by checkpoints.", preempted("savedGbSeconds", GB)],
    [
      "preemption_overhead_byte_seconds_total",
      "What saves and restores cost.",
      preempted("overheadGbSeconds", GB),
    ],
  ];
}

/** Only of the apps that have not ended, so that the series do not pile up. */
function appMetrics({ jobs }: Summary): Metric[] {
  const each = (value: (job: JobFigures) => number) =>
    Object.entries(jobs).flatMap(([name, job]): Sample[] =>
      job.app && job.endedMs === undefined ? [[{ app: job.app, name, queue: job.queue }, value(job)]] : [],
    );
  return [
    ["app_used_bytes", "The memory of an app's containers.", each((job) => job.usedMb * MB)],
    ["app_pending_bytes", "The memory that an app asks for.", each((job) => job.pendingMb * MB)],
    [
      "app_preempted_total",
      "Containers yielded or killed.",
      each(({ preemption }) => preemption.yielded + preemption.killed),
    ],
  ];
}
