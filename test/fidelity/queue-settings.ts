/** The queue settings that a real ResourceManager reports, and usurp's, in one form. */
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describeConfiguration } from "../../services/api/config.ts";
import { InputError } from "../../shared/scenario/input-error.ts";
import { parseScenario } from "../../shared/scenario/load.ts";
import { runOnHadoop } from "./real-rm.ts";

const NODES = "20x50GB/50";
const CLUSTER_MB = 20 * 50 * 1024;
const JAVA_INT_MAX = 2 ** 31 - 1;

const rounded = (fraction) => Number(fraction.toFixed(4));
const unlimitedAt = (value, marker) => (value === marker ? Infinity : value);

function capacityQueues(queue) {
  const children = (queue.queues?.queue ?? []).flatMap(capacityQueues);
  if (queue.queuePath === "root") return children;
  const settings = {
    leaf: queue.queueType === "leaf",
    share: rounded(queue.minEffectiveCapacity.memory / CLUSTER_MB),
    maxShare: rounded(queue.maxEffectiveCapacity.memory / CLUSTER_MB),
    stopped: queue.state !== "RUNNING",
    priority: queue.queuePriority,
    maxRunningApps: unlimitedAt(queue.maxParallelApps, JAVA_INT_MAX),
    ...(queue.weight >= 0 && { weight: queue.weight }),
    ...(queue.queueType === "leaf" && {
      order: queue.orderingPolicyInfo,
      userLimitFactor: unlimitedAt(queue.userLimitFactor, -1),
      minUserLimitPercent: queue.userLimit,
      maxAmShare: queue.configuredMaxAMResourceLimit,
      maxApps: queue.maxApplications,
      defaultAppPriority: queue.defaultPriority,
      maxAllocationMb: queue.maximumAllocation.memory,
      preemptable: !queue.preemptionDisabled,
    }),
  };
  return [[queue.queuePath, settings], ...children];
}

/** The reply has no weights, but the steady shares follow from them. */
function fairQueues(queue) {
  const children = (queue.childQueues?.queue ?? []).flatMap(fairQueues);
  if (queue.queueName === "root") return children;
  const settings = {
    leaf: queue.type === "fairSchedulerLeafQueueInfo",
    share: rounded(queue.steadyFairResources.memory / CLUSTER_MB),
    maxShare: rounded(queue.maxResources.memory / CLUSTER_MB),
    minMb: queue.minResources.memory,
    order: queue.schedulingPolicy.toLowerCase(),
    maxRunningApps: unlimitedAt(queue.maxApps, JAVA_INT_MAX),
    maxAllocationMb: queue.maxContainerAllocation.memory,
    preemptable: queue.preemptable,
  };
  return [[queue.queueName, settings], ...children];
}

/** Starts a ResourceManager on `folder/conf`. */
export async function queuesOnHadoop(folder) {
  const { nodes } = parseScenario({ cluster: { nodes: NODES } });
  try {
    await runOnHadoop(folder, { seed: 1, untilMs: 1000, nodes, apps: [], rest: true });
  } catch (error) {
    if (!/LoopbackRm\.<init>/.test(error.stderr)) throw error;
    return { refused: true, why: error.stderr.match(/^(\S*Exception|Caused by).*/gm).at(-1) };
  }
  const { schedulerInfo } = JSON.parse(await readFile(join(folder, "rest/scheduler.json"), "utf8")).scheduler;
  const { rootQueue } = schedulerInfo;
  return {
    refused: false,
    queues: Object.fromEntries(rootQueue ? fairQueues(rootQueue) : capacityQueues(schedulerInfo)),
  };
}

export async function queuesOnUsurp(folder) {
  try {
    const { queues, scheduler, preemption, ignoredBecause } = await describeConfiguration({
      hadoopConf: [join(folder, "conf")],
      nodes: NODES,
    });
    // usurp reads on past a setting that Hadoop 2 ignored, but has to say what 3.4 would do.
    const why = ignoredBecause.find((reason) => reason.includes("3.4 refuses"));
    if (why) return { refused: true, why };
    const settingsOf = (queue) => ({
      ...queue,
      share: rounded(queue.share),
      maxShare: rounded(queue.maxShare),
      minMb: queue.min.memory,
      weight: queue.capacity[""]?.memory.value,
      maxApps: queue.maxApps ?? Math.floor(scheduler.maxApps * queue.share + 1e-6),
      maxAllocationMb: Math.min(queue.maxAllocation.memory, scheduler.maxAllocation.memory),
      preemptable: queue.preemptable && (preemption.enabled || scheduler.type === "fair"),
    });
    const below = Object.values(queues).filter(({ path }) => path !== "root");
    return {
      refused: false,
      queues: Object.fromEntries(below.map((queue) => [queue.path, settingsOf(queue)])),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { refused: true, why: error.message };
  }
}
