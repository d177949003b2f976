/** `/scheduler`, under the capacity scheduler. It covers the default partition. */
import { ownValue } from "../../../shared/own-value.ts";
import type { ClusterReport } from "../../../shared/protocol/reports.ts";
import { DEFAULT_PARTITION, NOTHING, type Resource } from "../../../shared/protocol/resource.ts";
import type { PreemptionSettings, Quota, Revision } from "../../../shared/scenario/model.ts";
import { type QueueNode, queueTree } from "./queue-tree.ts";
import { combined, listOf, orUnlimited, percent, resourceInfo, scaled, usageByPartition } from "./values.ts";

export function capacityInfo(cluster: ClusterReport, { scheduler, preemption }: Revision, nowUnixMs: number) {
  const childrenInfo = ({ children }: QueueNode) => {
    const weights = children.reduce((sum, child) => sum + Math.max(0, weightOf(child)), 0);
    return listOf(
      "queue",
      children.map((child) => queueInfo(child, weights)),
    );
  };
  const queueInfo = (queue: QueueNode, weights: number): object => ({
    ...commonInfo(queue, cluster, weights),
    ...childInfo(queue, cluster),
    ...(queue.leaf ? leafInfo(queue, cluster, preemption) : { queues: childrenInfo(queue) }),
  });
  const root = queueTree(cluster, scheduler.root);
  return {
    type: "capacityScheduler",
    ...commonInfo(root, cluster, 0),
    queueCapacityVectorInfo: capacityVector(quotaOf(root)),
    queues: childrenInfo(root),
    health: health(nowUnixMs),
  };
}

function quotaOf({ spec, parent }: QueueNode): Quota {
  const share = { unit: "percent", value: parent ? 0 : 100 } as const;
  return (parent && spec.capacity[DEFAULT_PARTITION]) || { memory: share, vcores: share };
}

function weightOf(queue: QueueNode): number {
  const { unit, value } = quotaOf(queue).memory;
  return unit === "weight" ? value : -1;
}

/** In percents of the parent. `weights` is the sum over the queue and its siblings. */
function relativeShares(queue: QueueNode, weights: number) {
  const { guarantee, max, used, parent } = queue;
  const weight = weightOf(queue);
  const { unit, value } = quotaOf(queue).memory;
  return {
    capacity: unit === "percent" ? value : percent(guarantee.memory, parent?.guarantee.memory ?? 0),
    usedCapacity: percent(used.memory, guarantee.memory),
    maxCapacity: parent ? percent(max.memory, parent.max.memory) : 100,
    weight,
    normalizedWeight: weight > 0 ? weight / weights : 0,
  };
}

/** In percents of the cluster. */
function absoluteShares({ guarantee, max, used }: QueueNode, { total }: ClusterReport) {
  return {
    absoluteCapacity: percent(guarantee.memory, total.memory),
    absoluteUsedCapacity: percent(used.memory, total.memory),
    absoluteMaxCapacity: percent(max.memory, total.memory),
  };
}

function capacityVector({ memory, vcores }: Quota) {
  const entries = Object.entries({ "memory-mb": memory, vcores }).map(([resourceName, { unit, value }]) => ({
    resourceName,
    resourceValue: `${Number.isInteger(value) ? value.toFixed(1) : value}${{ percent: "%", weight: "w", absolute: "" }[unit]}`,
  }));
  const written = entries.map(({ resourceName, resourceValue }) => `${resourceName}=${resourceValue}`);
  return { configuredCapacityVector: `[${written.join(",")}]`, capacityVectorEntries: entries };
}

function absolutePart(quota: Quota | undefined): Resource {
  const amount = (of: keyof Resource) => (quota?.[of].unit === "absolute" ? quota[of].value : 0);
  return { memory: amount("memory"), vcores: amount("vcores") };
}

/** What every queue has, the root too. */
function commonInfo(queue: QueueNode, cluster: ClusterReport, weights: number) {
  const { spec } = queue;
  const relative = relativeShares(queue, weights);
  const quota = quotaOf(queue);
  const submitters = spec.submitters ? `${spec.submitters.users} ${spec.submitters.groups}` : "*";
  const partition = {
    partitionName: DEFAULT_PARTITION,
    queueCapacityVectorInfo: capacityVector(quota),
    ...relative,
    ...absoluteShares(queue, cluster),
    maxAMLimitPercentage: queue.leaf ? Math.min(100, queue.maxAmShare * 100) : 0,
    configuredMinResource: resourceInfo(absolutePart(quota)),
    configuredMaxResource: resourceInfo(absolutePart(spec.max[DEFAULT_PARTITION])),
    effectiveMinResource: resourceInfo(queue.guarantee),
    effectiveMaxResource: resourceInfo(queue.max),
  };
  return {
    queueName: queue.path.slice(queue.path.lastIndexOf(".") + 1),
    queuePath: queue.path,
    ...relative,
    maxParallelApps: orUnlimited(spec.maxRunningApps),
    isAbsoluteResource: quota.memory.unit === "absolute",
    capacities: { queueCapacitiesByPartition: [partition] },
    maximumAllocation: resourceInfo(combined(spec.maxAllocation, cluster.maxAllocation, Math.min)),
    queueAcls: {
      queueAcl: [
        { accessType: "ADMINISTER_QUEUE", accessControlList: "*" },
        { accessType: "APPLICATION_MAX_PRIORITY", accessControlList: "*" },
        { accessType: "SUBMIT_APP", accessControlList: submitters },
      ],
    },
    queuePriority: spec.priority,
    orderingPolicyInfo: queue.order,
    mode: quota.memory.unit === "percent" ? "percentage" : quota.memory.unit,
    queueType: queue.leaf ? "leaf" : "parent",
    creationMethod: queue.dynamic ? "dynamicFlexible" : "static",
    autoCreationEligibility: spec.template ? "flexible" : "off",
    autoQueueTemplateProperties: {},
    autoQueueParentTemplateProperties: {},
    autoQueueLeafTemplateProperties: {},
  };
}

const amLimitOf = ({ leaf, guarantee, maxAmShare }: QueueNode) =>
  leaf ? scaled(guarantee, maxAmShare) : NOTHING;

/** What every queue but the root has. */
function childInfo(queue: QueueNode, cluster: ClusterReport) {
  const { used, held, pending, amUsed, containers, apps } = queue;
  return {
    ...absoluteShares(queue, cluster),
    numApplications: apps.active + apps.waiting,
    state: queue.stopped ? "STOPPED" : "RUNNING",
    resourcesUsed: resourceInfo(used),
    hideReservationQueues: false,
    nodeLabels: queue.spec.labels,
    allocatedContainers: containers.allocated,
    reservedContainers: containers.held,
    pendingContainers: containers.pending,
    resources: usageByPartition({ used, reserved: held, pending, amUsed, amLimit: amLimitOf(queue) }),
    minEffectiveCapacity: resourceInfo(queue.guarantee),
    maxEffectiveCapacity: resourceInfo(queue.max),
    autoCreateChildQueueEnabled: false,
    leafQueueTemplate: {},
  };
}

function leafInfo(queue: QueueNode, cluster: ClusterReport, preemption: PreemptionSettings) {
  const { userLimitFactor, minUserLimitPercent, maxApps, guarantee, spec } = queue;
  const userShare = userLimitFactor < 0 ? 1 : Math.min(1, (minUserLimitPercent / 100) * userLimitFactor);
  const userLimit =
    userLimitFactor < 0 ? queue.max : combined(scaled(guarantee, userLimitFactor), queue.max, Math.min);
  const amLimit = combined(amLimitOf(queue), cluster.minAllocation, Math.max);
  const withinQueue = preemption.withinQueue || preemption.hadoop.intraQueue.enabled;
  const users = queue.users.map(({ name, used, apps }) => ({
    username: name,
    resourcesUsed: resourceInfo(used),
    numPendingApplications: 0,
    numActiveApplications: apps,
    AMResourceUsed: resourceInfo(NOTHING),
    userResourceLimit: resourceInfo(userLimit),
    resources: usageByPartition({ used }),
    userWeight: ownValue(spec.userWeights, name) ?? 1,
    isActive: apps > 0,
  }));
  return {
    type: "capacitySchedulerLeafQueueInfo",
    numActiveApplications: queue.apps.active,
    numPendingApplications: queue.apps.waiting,
    numContainers: queue.containers.allocated,
    maxApplications: orUnlimited(maxApps),
    maxApplicationsPerUser: orUnlimited(maxApps * userShare),
    userLimit: minUserLimitPercent,
    users: listOf("user", users),
    userLimitFactor,
    configuredMaxAMResourceLimit: Math.min(1, queue.maxAmShare),
    AMResourceLimit: resourceInfo(amLimit),
    usedAMResource: resourceInfo(queue.amUsed),
    userAMResourceLimit: resourceInfo(scaled(amLimit, userShare)),
    preemptionDisabled: !(preemption.enabled && queue.preemptable),
    intraQueuePreemptionDisabled: !(preemption.enabled && withinQueue && spec.preemptableWithin),
    defaultPriority: spec.defaultAppPriority,
    isAutoCreatedLeafQueue: queue.dynamic,
    maxApplicationLifetime: -1,
    defaultApplicationLifetime: -1,
  };
}

/** The RM keeps no record of its last operations, so this reads as an idle Hadoop's does. */
function health(nowUnixMs: number) {
  return {
    lastrun: nowUnixMs,
    operationsInfo: ["allocation", "release", "preemption", "reservation"].map((operation) => ({
      operation: `last-${operation}`,
      nodeId: "N/A",
      containerId: "N/A",
      queue: "N/A",
    })),
    lastRunDetails: ["releases", "allocations", "reservations"].map((operation) => ({
      operation,
      count: 0,
      resources: resourceInfo(NOTHING),
    })),
  };
}
