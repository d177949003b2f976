/** Preempts for one starved app at a time. A marked container dies even if the need has passed. */
import type { BlockReason } from "../../../../../shared/protocol/events.ts";
import type { AppAccount, Cluster, Container, Partition, Queue } from "../../../policy.ts";
import { sumOf } from "../measure.ts";
import type { Earmarks } from "./earmarks.ts";
import { isNothing, type Starvation } from "./starvation.ts";
import { victimsFor, wantsOf } from "./victims.ts";

/** After a kill, an app is given this many heartbeats to use the room before it can starve again. */
const HEARTBEATS_TO_ALLOCATE = 4;

export class Preemptor {
  private readonly cluster: Cluster;
  private readonly starvation: Starvation;
  private readonly earmarks: Earmarks;
  private readonly marked = new Set<Container>();

  constructor(cluster: Cluster, starvation: Starvation, earmarks: Earmarks) {
    this.cluster = cluster;
    this.starvation = starvation;
    this.earmarks = earmarks;
  }

  round(): void {
    const { cluster } = this;
    if (cluster.preemption.enabled)
      for (const partition of cluster.partitions.values()) this.relieve(partition);
    for (const container of this.marked)
      if (!container.notice || cluster.kill(container)) this.marked.delete(container);
  }

  /** The gate is cluster-wide, so a full queue in a half-empty cluster is never relieved (YARN-2151). */
  private relieve({ root, total, queues }: Partition): void {
    const { cluster, starvation } = this;
    const utilization = Math.max(root.used.memory / total.memory, root.used.vcores / total.vcores);
    if (!(Math.fround(utilization) > Math.fround(cluster.preemption.hadoop.utilizationThreshold))) return;
    const starved: AppAccount[] = [];
    for (const queue of queues.values()) {
      if (canStarve(queue))
        for (const account of starvation.findIn(queue, cluster.now())) starved.push(account);
    }
    starved.sort((a, b) => starvation.of(a).total.memory - starvation.of(b).total.memory);
    for (const account of starved) this.preemptFor(account);
  }

  private preemptFor(account: AppAccount): void {
    const { cluster, earmarks } = this;
    const { app, queue } = account;
    const { graceMs, hadoop } = cluster.preemption;
    const hunger = this.starvation.of(account);
    const deadlineMs = cluster.now() + graceMs;
    const reason = isNothing(hunger.fair) ? "min-share" : "guarantee";
    let outcome: BlockReason = "no-victims";
    for (const want of wantsOf(account, hunger.total)) {
      for (let found = 0; found < want.count; found++) {
        const victims = victimsFor(want, earmarks);
        if (!victims?.[0]) break;
        outcome = "awaiting-victims";
        for (const victim of victims) {
          cluster.warn(victim, { reason, deadlineMs, contract: "strict", for: queue, forApp: app });
          this.marked.add(victim);
        }
        if (victims[0].notice)
          earmarks.add(
            victims[0].node,
            want.ask.attempt,
            sumOf(victims, ({ size }) => size),
          );
      }
    }
    hunger.nextCheckMs =
      deadlineMs + HEARTBEATS_TO_ALLOCATE * cluster.heartbeatMs + hadoop.starvationCheckDelayMs;
    cluster.explain(app, { reason: outcome, queue });
  }

  ended(container: Container): void {
    this.marked.delete(container);
  }
}

function canStarve({ spec }: Queue): boolean {
  return spec.leaf && Math.min(spec.fairShareTimeoutMs, spec.minShareTimeoutMs) < Infinity;
}
