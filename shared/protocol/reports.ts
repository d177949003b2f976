/** What the RM tells clients about itself. Times are scenario milliseconds. */
import * as z from "zod";
import { AppState, FinalStatus, NodeState, ResourceRequest } from "./records.ts";
import { Resource } from "./resource.ts";

export const AttemptReport = z.object({
  attemptId: z.string(),
  state: z.string(),
  containerId: z.string().optional(),
  nodeId: z.string().optional(),
  startedMs: z.number(),
  endedMs: z.number().optional(),
});
export type AttemptReport = z.infer<typeof AttemptReport>;

export const ApplicationReport = z.object({
  applicationId: z.string(),
  name: z.string(),
  user: z.string(),
  queue: z.string().describe("The full path"),
  applicationType: z.string(),
  tags: z.array(z.string()),
  priority: z.int(),
  unmanaged: z.boolean(),
  state: AppState,
  finalStatus: FinalStatus,
  progress: z.number().describe("0 to 1"),
  diagnostics: z.string(),
  host: z.string(),
  rpcPort: z.int(),
  trackingUrl: z.string(),
  submittedMs: z.number(),
  launchedMs: z.number().optional(),
  endedMs: z.number().optional(),
  used: Resource,
  pending: Resource,
  asks: z.array(ResourceRequest).describe("The `*` rows of the first few open asks"),
  containers: z.int(),
  memorySeconds: z.number(),
  vcoreSeconds: z.number(),
  preempted: z.object({
    resource: Resource,
    tasks: z.int(),
    ams: z.int(),
    memorySeconds: z.number(),
    vcoreSeconds: z.number(),
  }),
  attempts: z.array(AttemptReport),
});
export type ApplicationReport = z.infer<typeof ApplicationReport>;

export const NodeReport = z.object({
  nodeId: z.string(),
  nodeAddress: z.string(),
  rack: z.string(),
  label: z.string(),
  state: NodeState,
  capability: Resource,
  used: Resource,
  containers: z.int(),
  heardMs: z.number(),
});
export type NodeReport = z.infer<typeof NodeReport>;

const amount = z.object({ memory: z.number(), vcores: z.number() });

export const QueueReport = z.object({
  path: z.string(),
  leaf: z.boolean(),
  stopped: z.boolean(),
  preemptable: z.boolean(),
  order: z.string(),
  weight: z.number(),
  userLimitFactor: z.number().describe("-1 for no limit"),
  minUserLimitPercent: z.number(),
  maxAmShare: z.number(),
  maxApps: z.number(),
  guarantee: amount.describe("In the default partition, as are min and max"),
  min: amount,
  max: amount,
  used: Resource,
  held: Resource.describe("Claims, waits and reservations"),
  pending: Resource,
  amUsed: Resource,
  containers: z.object({ allocated: z.int(), held: z.int(), pending: z.int() }),
  apps: z.object({ active: z.int(), waiting: z.int() }),
  users: z.array(z.object({ name: z.string(), used: Resource, apps: z.int() })),
});
export type QueueReport = z.infer<typeof QueueReport>;

export const ClusterReport = z.object({
  rm: z.string(),
  epoch: z.int(),
  clusterTimestamp: z.int(),
  nowMs: z.number(),
  scheduler: z.enum(["capacity", "fair"]),
  policy: z.string(),
  total: Resource,
  minAllocation: Resource,
  maxAllocation: Resource,
  nodes: z.partialRecord(NodeState, z.int()),
  apps: z.partialRecord(AppState, z.int()),
  queues: z.array(QueueReport).describe("Parents come before their children"),
});
export type ClusterReport = z.infer<typeof ClusterReport>;
