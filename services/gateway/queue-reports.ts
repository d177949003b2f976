/** Reports on queues, as Hadoop's clients read them. */
import type { ClusterReport, QueueReport } from "../../shared/protocol/reports.ts";
import type { QueueSpec } from "../../shared/scenario/model.ts";
import type { QueueInfo } from "./schema/reports.ts";
import type { Written } from "./wire/protobuf.ts";

const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf(".")));
const share = (part: number, whole: number) => (whole > 0 ? part / whole : 0);

/** `depth` is how many levels of children to include. Capacities are fractions of the parent's. */
export function queueInfo(
  cluster: ClusterReport,
  queue: QueueReport,
  depth: number,
): Written<typeof QueueInfo> {
  const { path, guarantee, min, max, held } = queue;
  const parent = cluster.queues.find((other) => other.path === parentOf(path)) ?? queue;
  const children = depth > 0 ? cluster.queues.filter((other) => parentOf(other.path) === path) : [];
  const fair = cluster.scheduler === "fair";
  return {
    name: fair ? path : path.slice(path.lastIndexOf(".") + 1),
    path,
    schedulerType: fair ? "FairScheduler" : "CapacityScheduler",
    state: queue.stopped ? "STOPPED" : "RUNNING",
    capacity: share(guarantee.memory, parent.guarantee.memory),
    maximumCapacity: share(max.memory, parent.max.memory),
    currentCapacity: share(queue.used.memory, guarantee.memory),
    preemptionDisabled: !queue.preemptable,
    weight: fair ? queue.weight : -1,
    minMemory: min.memory,
    minVcores: min.vcores,
    maxMemory: max.memory,
    maxVcores: max.vcores,
    reservedMemory: held.memory,
    reservedVcores: held.vcores,
    steadyShareMemory: guarantee.memory,
    steadyShareVcores: guarantee.vcores,
    children: children.map((child) => queueInfo(cluster, child, depth - 1)),
  };
}

/** The queues that are open to a user by name. Hadoop RPC does not tell us a user's groups. */
export function queuesOpenTo(user: string, queue: QueueSpec, openAbove = false): string[] {
  const open = openAbove || (queue.submitters?.users.includes(user) ?? true);
  return [
    ...(open ? [queue.path] : []),
    ...queue.children.flatMap((child) => queuesOpenTo(user, child, open)),
  ];
}
