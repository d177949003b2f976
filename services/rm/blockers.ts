/** Puts the reason for each app's wait into the log, where `usurp explain` finds it. */

import { once } from "../../shared/once.ts";
import type { BlockReason } from "../../shared/protocol/events.ts";
import type { Context } from "../../shared/runtime/actor.ts";
import type { App } from "./apps/app.ts";
import type { AppAccount, Queue } from "./ledger/account.ts";
import type { Ask } from "./ledger/ask.ts";
import { fits } from "./ledger/tally.ts";
import { appLimitOn, maxLimitOn } from "./limits.ts";
import type { Blocker, Cluster, Partition, Policy, Waits } from "./policy.ts";

export function logBlocker(context: Context, app: App, blocker: Blocker): void {
  const { reason, queue, limitMb, limitVcores, usedMb } = blocker;
  if (app.blockedBy === reason) return;
  app.blockedBy = reason;
  const { label, dominant } = queue.partition;
  context.emit({
    type: "blocked",
    app: app.id,
    reason,
    queue: queue.path,
    label: label || undefined,
    limitMb,
    limitVcores: dominant && limitVcores !== Infinity ? limitVcores : undefined,
    usedMb,
  });
}

/** Reasons that hold only while there is no room, and preemption takes something. */
const ABOUT_TAKING = new Set<BlockReason>([
  "at-guarantee",
  "timeout",
  "no-victims",
  "dead-zone",
  "budget",
  "idle-resource",
  "awaiting-victims",
]);

const asExplained = ({ app }: AppAccount) => app.explanation;

/** Covers each admitted app whose first ask every node has had the chance to serve. */
export function logWaits(cluster: Cluster, policy: Policy, context: Context): void {
  for (const partition of cluster.partitions.values()) {
    if (partition.root.pending.count > 0) logWaitsIn(partition, cluster, policy, context);
    partition.cutShort = undefined;
  }
}

function logWaitsIn(partition: Partition, cluster: Cluster, policy: Policy, context: Context): void {
  const askedByMs = cluster.now() - cluster.heartbeatMs;
  const hoarders = once(() => protectedHoarders(partition));
  const withHoarder = (blocker: Blocker): Blocker => ({
    ...blocker,
    queue: hoarders().find((other) => other !== blocker.queue) ?? blocker.queue,
  });
  const visit = (queue: Queue) => {
    if (queue.pending.count === 0) return;
    queue.children.forEach(visit);
    if (!queue.spec.leaf) return;
    const waits = policy.waitsIn?.(queue) ?? { accounts: queue.askers, obstacleOf: asExplained };
    for (const account of waits.accounts) {
      const ask = account.asks[0];
      if (!ask || ask.sinceMs >= askedByMs) continue;
      const blocker = blockerOf(ask, account, cluster, waits);
      ask.passedUpRoom = false;
      if (blocker.reason === account.app.blockedBy) continue;
      logBlocker(context, account.app, blocker.reason === "no-victims" ? withHoarder(blocker) : blocker);
    }
  };
  visit(partition.root);
}

function blockerOf(ask: Ask, account: AppAccount, cluster: Cluster, waits: Waits): Blocker {
  const { queue } = account;
  const { nodes, cutShort } = queue.partition;
  if (nodes.size === 0 || hasLostItsPlaces(ask, cluster)) return { reason: "no-node", queue };
  if (ask.holds.some(({ kind }) => kind === "claim")) return { reason: "awaiting-victims", queue };
  const blocker = appLimitOn(account, cluster) ?? maxLimitOn(queue, ask.size) ?? waits.obstacleOf(account);
  if (blocker && !ABOUT_TAKING.has(blocker.reason)) return blocker;
  if (ask.passedUpRoom) return { reason: "locality", queue };
  if (cutShort && fits(ask.size, cutShort.free) && ask.localityOn(cutShort)) return { reason: "pace", queue };
  const short = queue.used.memory + ask.size.memory <= queue.guarantee.memory;
  const { enabled, observeOnly } = cluster.preemption;
  if (enabled && !observeOnly) return blocker ?? { reason: short ? "no-room" : "at-guarantee", queue };
  return { reason: short ? "preemption-off" : "no-room", queue };
}

/** Whether it is bound to hosts and racks none of which has a node in service. */
function hasLostItsPlaces(ask: Ask, cluster: Cluster): boolean {
  if (ask.relaxed) return false;
  for (const name of ask.places.keys()) {
    if (!ask.accepts(name)) continue;
    const host = cluster.node(name);
    for (const { nodes, racks } of cluster.partitions.values())
      if (host ? nodes.has(host) : racks.get(name)?.size) return false;
  }
  return true;
}

/** The leaves that keep more than their guarantee because it may not be taken, those with most first. */
function protectedHoarders({ queues }: Partition): Queue[] {
  const keptMb = ({ spec, used, amUsed, guarantee }: Queue) =>
    (!spec.preemptable ? used.memory : spec.amPreemptable ? 0 : amUsed.memory) - guarantee.memory;
  return [...queues.values()]
    .filter((queue) => queue.spec.leaf && keptMb(queue) > 0)
    .sort((a, b) => keptMb(b) - keptMb(a));
}
