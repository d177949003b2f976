/** Preempts for one starved app at a time. A marked container dies even if the need has passed. */
import type { AppAccount, Cluster, Container, Partition, Queue } from "../../../policy.ts";
import { sumOf } from "../measure.ts";
import type { FairState } from "./assigner.ts";
import { DueApps } from "./due-apps.ts";
import { type Hunger, isNothing } from "./starvation.ts";
import { Victims, wantsOf } from "./victims.ts";

export class Preemptor {
  readonly due: DueApps;
  private readonly state: FairState;
  private readonly marked = new Set<Container>();

  constructor(state: FairState) {
    this.state = state;
    this.due = new DueApps(state.cluster, state.starvation);
  }

  round(): void {
    const { cluster } = this.state;
    for (const partition of cluster.partitions.values()) {
      if (cluster.preemption.enabled && isBusy(partition, cluster)) this.relieve(partition);
    }
    for (const container of this.marked) {
      if (!container.notice || cluster.kill(container)) this.marked.delete(container);
    }
  }

  private relieve(partition: Partition): void {
    const { cluster, starvation } = this.state;
    const starved: AppAccount[] = [];
    for (const queue of partition.queues.values()) {
      if (canStarve(queue))
        for (const account of starvation.findIn(queue, this.due.in(queue), cluster.now()))
          starved.push(account);
    }
    if (starved.length === 0) return;
    const { graceMs, hadoop } = cluster.preemption;
    // Hadoop means to add four heartbeats, but reads their interval before it has been set.
    this.due.rest(starved, cluster.now() + graceMs + hadoop.starvationCheckDelayMs);
    const hungers = starved.map((account) => ({ account, hunger: starvation.of(account) }));
    const search = new Victims(partition, this.state);
    for (const { account, hunger } of hungers.sort((a, b) => a.hunger.totalMb - b.hunger.totalMb))
      this.preemptFor(account, hunger, search);
  }

  private preemptFor(account: AppAccount, hunger: Hunger, search: Victims): void {
    const { cluster, earmarks } = this.state;
    const { app, queue } = account;
    const deadlineMs = cluster.now() + cluster.preemption.graceMs;
    const reason = isNothing(hunger.fair) ? "min-share" : "guarantee";
    hunger.foundVictims = false;
    for (const want of wantsOf(account, hunger.totalMb, cluster)) {
      for (let found = 0; found < want.count; found++) {
        const victims = search.for(want);
        if (!victims?.[0]) break;
        hunger.foundVictims = true;
        for (const victim of victims) {
          cluster.warn(victim, { reason, deadlineMs, contract: "strict", for: queue, forApp: app });
          this.marked.add(victim);
        }
        const freed = sumOf(victims, ({ size }) => size);
        if (!cluster.preemption.observeOnly) earmarks.add(victims[0].node, account, hunger, freed);
      }
    }
  }
}

/** The gate is cluster-wide, so a full queue in a half-empty cluster is never relieved (YARN-2151). */
export function isBusy({ root, total }: Partition, { preemption }: Cluster): boolean {
  const utilization = Math.max(root.used.memory / total.memory, root.used.vcores / total.vcores);
  return Math.fround(utilization) > Math.fround(preemption.hadoop.utilizationThreshold);
}

function canStarve({ spec }: Queue): boolean {
  return spec.leaf && Math.min(spec.fairShareTimeoutMs, spec.minShareTimeoutMs) < Infinity;
}
