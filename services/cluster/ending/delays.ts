/** How long after the last sign of life the settings could still set something off. */
import { type Context, patience } from "../../../shared/runtime/actor.ts";
import type { QueueSpec, Revision, Scenario } from "../../../shared/scenario/model.ts";

const finiteOrZero = (ms: number) => (Number.isFinite(ms) ? ms : 0);

/** The longest that any chain of heartbeats takes to carry one piece of news round the cluster. */
export function roundTripMs({ cluster }: Scenario): number {
  return 5 * Math.max(cluster.heartbeatMs, cluster.amHeartbeatMs);
}

export function longestDelayMs(scenario: Scenario): number {
  const revisions = [scenario, ...scenario.revisions];
  const delays = revisions.map(
    (revision) => preemptionMs(revision, scenario) + localityMs(revision, scenario),
  );
  return Math.max(...delays) + roundTripMs(scenario);
}

/** How long the RM can take to notice, and get over, something that a fault broke. */
export function recoveryMs({ cluster }: Scenario, context: Pick<Context, "speed">): number {
  const expiryMs = Math.max(
    ...[cluster.nodeExpiryMs, cluster.amExpiryMs, cluster.allocationExpiryMs].map(finiteOrZero),
  );
  // An expiry can be noticed late, by a periodic sweep.
  return patience(context, 1.5 * expiryMs) + patience(context, 2 * cluster.leaseMs) + cluster.recoveryWaitMs;
}

function preemptionMs({ preemption, scheduler }: Revision, scenario: Scenario): number {
  if (!preemption.enabled) return 0;
  const { intervalMs, balanceAfterMs, hadoop } = preemption;
  const penaltyMs = preemption.penaltyMs === "auto" ? fillMs(scheduler, scenario) : preemption.penaltyMs;
  const waits = [balanceAfterMs, penaltyMs, longestTimeoutMs(scheduler.root)];
  if (scenario.policy === "hadoop") {
    if (scheduler.type === "fair") waits.push(hadoop.starvationCheckDelayMs);
    if (hadoop.queuePriority.enabled) waits.push(hadoop.queuePriority.reservedDelayMs);
  }
  return waits.reduce((sum, ms) => sum + finiteOrZero(ms), 2 * intervalMs + preemption.graceMs);
}

/** The time to fill the cluster at one container a heartbeat. */
function fillMs({ minAllocation }: Revision["scheduler"], { nodes, cluster }: Scenario): number {
  const largestMb = nodes.reduce((largest, node) => Math.max(largest, node.memory), 0);
  return Math.ceil(largestMb / Math.max(1, minAllocation.memory)) * cluster.heartbeatMs;
}

function longestTimeoutMs(queue: QueueSpec): number {
  const below = [...queue.children, ...(queue.template ? [queue.template] : [])];
  const own = Math.max(finiteOrZero(queue.minShareTimeoutMs), finiteOrZero(queue.fairShareTimeoutMs));
  return below.reduce((longest, child) => Math.max(longest, longestTimeoutMs(child)), own);
}

/** Misses are counted in heartbeats, and at worst only one node has room. */
function localityMs({ scheduler }: Revision, { apps, nodes, cluster }: Scenario): number {
  if (!apps.some((app) => app.tasks.some((group) => group.prefer?.length))) return 0;
  const { capacity, fair } = scheduler;
  const misses =
    scheduler.type === "capacity"
      ? Math.max(0, capacity.nodeLocalityDelay) + Math.max(nodes.length, capacity.rackLocalityAdditionalDelay)
      : (Math.max(0, fair.nodeLocalityThreshold) + Math.max(0, fair.rackLocalityThreshold)) * nodes.length;
  return misses * cluster.heartbeatMs;
}
