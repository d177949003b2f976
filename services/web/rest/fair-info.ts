/** `/scheduler`, under the fair scheduler. */
import type { ClusterReport } from "../../../shared/protocol/reports.ts";
import { NOTHING } from "../../../shared/protocol/resource.ts";
import { queueShares } from "../../../shared/scenario/guarantees.ts";
import type { QueueSpec, Revision } from "../../../shared/scenario/model.ts";
import { type QueueNode, queueTree } from "./queue-tree.ts";
import { combined, orUnlimited, resourceInfo, scaled } from "./values.ts";

export function fairInfo(cluster: ClusterReport, { scheduler }: Revision) {
  const root = queueTree(cluster, scheduler.root);
  const steady = queueShares({ type: "fair", root: specOf(root) }, cluster.total);
  const queueInfo = (queue: QueueNode): object => ({
    ...(queue.leaf && { type: "fairSchedulerLeafQueueInfo" }),
    maxApps: orUnlimited(queue.spec.maxRunningApps),
    minResources: resourceInfo(queue.min),
    maxResources: resourceInfo(queue.max),
    usedResources: resourceInfo(queue.used),
    amUsedResources: resourceInfo(queue.amUsed),
    amMaxResources: resourceInfo(queue.leaf ? scaled(queue.guarantee, queue.maxAmShare) : NOTHING),
    demandResources: resourceInfo(combined(queue.used, queue.pending, (used, pending) => used + pending)),
    steadyFairResources: resourceInfo(steady.get(queue.path)?.guarantee ?? NOTHING),
    fairResources: resourceInfo(queue.guarantee),
    clusterResources: resourceInfo(cluster.total),
    reservedResources: resourceInfo(queue.held),
    maxContainerAllocation: resourceInfo(combined(queue.spec.maxAllocation, cluster.maxAllocation, Math.min)),
    pendingContainers: queue.containers.pending,
    allocatedContainers: queue.containers.allocated,
    reservedContainers: queue.containers.held,
    queueName: queue.path,
    schedulingPolicy: queue.order === "fair" ? "fair" : queue.order.toUpperCase(),
    preemptable: queue.preemptable,
    ...(queue.children.length > 0 && { childQueues: { queue: queue.children.map(queueInfo) } }),
    ...(queue.leaf && { numPendingApps: queue.apps.waiting, numActiveApps: queue.apps.active }),
  });
  return { type: "fairScheduler", rootQueue: queueInfo(root) };
}

/** The tree as it now stands, with the queues that were created on the fly. */
function specOf({ spec, path, leaf, children }: QueueNode): QueueSpec {
  return { ...spec, path, leaf, children: children.map(specOf) };
}
