/** `/info`, `/metrics` and `/nodes`. What usurp does not model has the value of an idle Hadoop. */
import manifest from "../../../package.json" with { type: "json" };
import type { AppState, NodeState } from "../../../shared/protocol/records.ts";
import type { ClusterReport, NodeReport, QueueReport } from "../../../shared/protocol/reports.ts";
import type { Rm } from "./rm.ts";
import { remainder, resourceInfo } from "./values.ts";

/** The release whose replies these follow. */
const HADOOP_VERSION = "3.4.1";

export const rootOf = ({ queues }: ClusterReport) => queues[0] as QueueReport;

export function clusterInfo({ clusterTimestamp }: ClusterReport) {
  const build = `${HADOOP_VERSION} emulated by usurp ${manifest.version}`;
  return {
    id: clusterTimestamp,
    startedOn: clusterTimestamp,
    state: "STARTED",
    haState: "ACTIVE",
    rmStateStoreName: "NATS JetStream",
    resourceManagerVersion: HADOOP_VERSION,
    resourceManagerBuildVersion: build,
    resourceManagerVersionBuiltOn: "",
    hadoopVersion: HADOOP_VERSION,
    hadoopBuildVersion: build,
    hadoopVersionBuiltOn: "",
    haZooKeeperConnectionState: "usurp uses no ZooKeeper.",
  };
}

const sum = (counts: (number | undefined)[]) =>
  counts.reduce((total: number, count) => total + (count ?? 0), 0);

export function clusterMetrics(cluster: ClusterReport) {
  const { total } = cluster;
  const { used, held, pending, containers } = rootOf(cluster);
  const available = remainder(remainder(total, used), held);
  const apps = (...states: AppState[]) => sum(states.map((state) => cluster.apps[state]));
  const nodes = (...states: NodeState[]) => sum(states.map((state) => cluster.nodes[state]));
  return {
    appsSubmitted: sum(Object.values(cluster.apps)),
    appsCompleted: apps("FINISHED"),
    appsPending: apps("NEW", "NEW_SAVING", "SUBMITTED", "ACCEPTED"),
    appsRunning: apps("RUNNING"),
    appsFailed: apps("FAILED"),
    appsKilled: apps("KILLED"),
    reservedMB: held.memory,
    availableMB: available.memory,
    allocatedMB: used.memory,
    pendingMB: pending.memory,
    reservedVirtualCores: held.vcores,
    availableVirtualCores: available.vcores,
    allocatedVirtualCores: used.vcores,
    pendingVirtualCores: pending.vcores,
    containersAllocated: containers.allocated,
    containersReserved: containers.held,
    containersPending: containers.pending,
    totalMB: total.memory,
    utilizedMB: 0,
    totalVirtualCores: total.vcores,
    utilizedVirtualCores: 0,
    utilizedMBPercent: 0,
    utilizedVirtualCoresPercent: 0,
    rmSchedulerBusyPercent: 0,
    totalNodes: sum(Object.values(cluster.nodes)),
    lostNodes: nodes("LOST"),
    unhealthyNodes: nodes("UNHEALTHY"),
    decommissioningNodes: nodes("DECOMMISSIONING"),
    decommissionedNodes: nodes("DECOMMISSIONED"),
    rebootedNodes: nodes("REBOOTED"),
    activeNodes: nodes("NEW", "RUNNING"),
    shutdownNodes: nodes("SHUTDOWN"),
    containerAssignedPerSecond: 0,
    totalUsedResourcesAcrossPartition: resourceInfo(used),
    totalClusterResourcesAcrossPartition: resourceInfo(total),
    totalReservedResourcesAcrossPartition: resourceInfo(held),
    totalAllocatedContainersAcrossPartition: containers.allocated,
    crossPartitionMetricsAvailable: true,
    rmEventQueueSize: 0,
    schedulerEventQueueSize: 0,
  };
}

/** Clients split a node's id into host and port. An emulated NM listens on none. */
export const withPort = (host: string | undefined): string => (host ? `${host}:0` : "");

export function nodeInfo(node: NodeReport, rm: Rm) {
  const { used, capability } = node;
  const active = ["NEW", "RUNNING", "UNHEALTHY", "DECOMMISSIONING"].includes(node.state);
  const available = remainder(capability, active ? used : capability);
  return {
    rack: node.rack,
    state: node.state,
    id: withPort(node.nodeId),
    nodeHostName: node.nodeId,
    nodeHTTPAddress: active ? withPort(node.nodeId) : "",
    lastHealthUpdate: rm.unixMs(node.heardMs),
    version: HADOOP_VERSION,
    healthReport: "",
    numContainers: node.containers,
    usedMemoryMB: used.memory,
    availMemoryMB: available.memory,
    usedVirtualCores: used.vcores,
    availableVirtualCores: available.vcores,
    memUtilization: 0,
    cpuUtilization: 0,
    numRunningOpportContainers: 0,
    usedMemoryOpportGB: 0,
    usedVirtualCoresOpport: 0,
    numQueuedContainers: 0,
    ...(node.label && { nodeLabels: [node.label] }),
    allocationTags: {},
    resourceUtilization: {
      nodePhysicalMemoryMB: 0,
      nodeVirtualMemoryMB: 0,
      nodeCPUUsage: 0,
      aggregatedContainersPhysicalMemoryMB: 0,
      aggregatedContainersVirtualMemoryMB: 0,
      containersCPUUsage: 0,
    },
    usedResource: resourceInfo(used),
    availableResource: resourceInfo(available),
    nodeAttributesInfo: {},
    totalResource: resourceInfo(capability),
  };
}
