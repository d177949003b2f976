/** `/apps` and `/appattempts`. */

import { numberOfAttempt } from "../../../shared/protocol/ids.ts";
import type { ResourceRequest } from "../../../shared/protocol/records.ts";
import type { ApplicationReport, AttemptReport, ClusterReport } from "../../../shared/protocol/reports.ts";
import { isFinal } from "../../../shared/protocol/states.ts";
import { withPort } from "./cluster-info.ts";
import type { Rm } from "./rm.ts";
import { percent, resourceInfo, usageByPartition } from "./values.ts";

export const hasEnded = ({ state }: ApplicationReport) => isFinal(state);

/** Hadoop repeats the key `entry`, of which JSON readers keep the last. */
const secondsMap = (vcoreSeconds: number) =>
  vcoreSeconds > 0 ? { entry: { key: "vcores", value: String(vcoreSeconds) } } : {};

/** `origin` is this server, whose dashboard stands in for the tracking and log pages. */
export function appInfos(apps: ApplicationReport[], cluster: ClusterReport, rm: Rm, origin: string) {
  const guarantees = new Map(cluster.queues.map(({ path, guarantee }) => [path, guarantee.memory]));
  return apps.map((app) => {
    const ended = hasEnded(app);
    const whileRunning = (value: number) => (ended ? -1 : value);
    const { used, pending, preempted } = app;
    const amNode = withPort(app.attempts.at(-1)?.nodeId);
    const tracked = ended || app.state === "RUNNING";
    return {
      id: app.applicationId,
      user: app.user,
      name: app.name,
      queue: app.queue,
      state: app.state,
      finalStatus: app.finalStatus,
      progress: app.progress * 100,
      trackingUI: ended ? "History" : tracked ? "ApplicationMaster" : "UNASSIGNED",
      ...(tracked && { trackingUrl: app.trackingUrl || `${origin}/cluster` }),
      diagnostics: app.diagnostics,
      clusterId: cluster.clusterTimestamp,
      applicationType: app.applicationType,
      applicationTags: app.tags.join(","),
      priority: app.priority,
      startedTime: rm.unixMs(app.submittedMs),
      launchTime: rm.unixMs(app.launchedMs),
      finishedTime: rm.unixMs(app.endedMs),
      elapsedTime: rm.unixMs(app.endedMs ?? cluster.nowMs) - rm.unixMs(app.submittedMs),
      ...(amNode && {
        amContainerLogs: `${origin}/cluster`,
        amHostHttpAddress: amNode,
        masterNodeId: amNode,
      }),
      ...(app.host && app.rpcPort > 0 && { amRPCAddress: `${app.host}:${app.rpcPort}` }),
      allocatedMB: whileRunning(used.memory),
      allocatedVCores: whileRunning(used.vcores),
      reservedMB: whileRunning(0),
      reservedVCores: whileRunning(0),
      runningContainers: whileRunning(app.containers),
      memorySeconds: rm.wallSeconds(app.memorySeconds),
      vcoreSeconds: rm.wallSeconds(app.vcoreSeconds),
      queueUsagePercentage: percent(used.memory, guarantees.get(app.queue) ?? 0),
      clusterUsagePercentage: percent(used.memory, cluster.total.memory),
      resourceSecondsMap: secondsMap(rm.wallSeconds(app.vcoreSeconds)),
      preemptedResourceMB: preempted.resource.memory,
      preemptedResourceVCores: preempted.resource.vcores,
      numNonAMContainerPreempted: preempted.tasks,
      numAMContainerPreempted: preempted.ams,
      preemptedMemorySeconds: rm.wallSeconds(preempted.memorySeconds),
      preemptedVcoreSeconds: rm.wallSeconds(preempted.vcoreSeconds),
      preemptedResourceSecondsMap: secondsMap(rm.wallSeconds(preempted.vcoreSeconds)),
      ...(app.asks.length > 0 && { resourceRequests: app.asks.map(requestInfo) }),
      logAggregationStatus: "DISABLED",
      unmanagedApplication: app.unmanaged,
      appNodeLabelExpression: "",
      amNodeLabelExpression: "",
      ...(!ended && { resourceInfo: usageByPartition({ used, pending }) }),
      timeouts: { timeout: [{ type: "LIFETIME", expiryTime: "UNLIMITED", remainingTimeInSeconds: -1 }] },
    };
  });
}

function requestInfo({ capability, ...request }: ResourceRequest) {
  const executionTypeRequest = { executionType: "GUARANTEED", enforceExecutionType: true };
  return { ...request, capability: resourceInfo(capability), executionTypeRequest };
}

export function attemptInfo(attempt: AttemptReport, rm: Rm) {
  return {
    id: numberOfAttempt(attempt.attemptId),
    startTime: rm.unixMs(attempt.startedMs),
    finishedTime: rm.unixMs(attempt.endedMs),
    containerId: attempt.containerId ?? "",
    nodeHttpAddress: withPort(attempt.nodeId),
    nodeId: withPort(attempt.nodeId),
    logsLink: "",
    blacklistedNodes: "",
    nodesBlacklistedBySystem: "",
    appAttemptId: attempt.attemptId,
    exportPorts: "null",
    appAttemptState: attempt.state,
  };
}
