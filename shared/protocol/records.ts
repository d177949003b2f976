/** The records that calls carry, under YARN's names. */

import * as z from "zod";
import { Resource } from "./resource.ts";
import { APP_STATES, FINAL_STATUSES, NODE_STATES } from "./states.ts";

/** The `resourceName` of the row that holds an ask's real total. */
export const ANY = "*";

/** Whether a place is a rack, and not a host. */
export const isRack = (place: string): boolean => place.startsWith("/");

export const ResourceRequest = z.object({
  priority: z.int().describe("A lower number is served first"),
  allocationRequestId: z.int().optional().describe("0 if left out"),
  resourceName: z.string().describe("A host, a rack such as /r1, or *"),
  capability: Resource,
  numContainers: z.int().describe("Absolute: it replaces the stored row, and 0 cancels"),
  relaxLocality: z.boolean().optional().describe("false forbids placing at this row's level"),
  nodeLabelExpression: z.string().optional().describe("On * rows only"),
});
export type ResourceRequest = z.infer<typeof ResourceRequest>;

export const ContainerToken = z.object({
  app: z.string(),
  epoch: z.int().describe("The RM's epoch at the grant"),
  nodeLife: z.int(),
  am: z.boolean().optional(),
  serial: z.int().describe("Higher for each later grant, across epochs too"),
  grantedMs: z.number(),
  expiresMs: z.number(),
});
export type ContainerToken = z.infer<typeof ContainerToken>;

export const Container = z.object({
  id: z.string(),
  nodeId: z.string().describe("The host's name"),
  nodeAddress: z.string().describe("The subject token of its NM"),
  rack: z.string(),
  resource: Resource,
  priority: z.int(),
  allocationRequestId: z.int(),
  containerToken: ContainerToken.describe("Opaque to an AM"),
});
export type Container = z.infer<typeof Container>;

export const ContainerStatus = z.object({
  containerId: z.string(),
  state: z.enum(["RUNNING", "COMPLETE"]),
  exitStatus: z.int(),
  diagnostics: z.string(),
  suspended: z.boolean().optional().describe("From an NM: the task is saving, or paused after a save"),
});
export type ContainerStatus = z.infer<typeof ContainerStatus>;

export const PreemptionContainer = z.object({
  id: z.string(),
  reason: z.string().optional(),
  remainingMs: z
    .number()
    .optional()
    .describe("Wall-clock time until the earliest kill. Absent under `notices: hadoop`, as are the others"),
  substitute: z
    .object({ resourceName: z.string(), capability: Resource })
    .optional()
    .describe("Where, and at least how large, a container must be to do instead"),
});
export type PreemptionContainer = z.infer<typeof PreemptionContainer>;

export const PreemptionMessage = z.object({
  strictContract: z
    .object({ containers: z.array(PreemptionContainer) })
    .optional()
    .describe("These very containers are wanted"),
  contract: z
    .object({ containers: z.array(PreemptionContainer), resourceRequest: z.array(ResourceRequest) })
    .optional()
    .describe("Any containers that cover the request will do; the listed ones die otherwise"),
  cancelled: z.array(z.string()).optional().describe("Containers that are safe again"),
});
export type PreemptionMessage = z.infer<typeof PreemptionMessage>;

export const NodeState = z.enum(NODE_STATES);
export type NodeState = z.infer<typeof NodeState>;

export const NodeUpdate = z.object({
  nodeId: z.string(),
  nodeState: NodeState,
  nodeUpdateType: z.enum(["NODE_USABLE", "NODE_UNUSABLE", "NODE_DECOMMISSIONING"]),
});
export type NodeUpdate = z.infer<typeof NodeUpdate>;

export const FinalStatus = z.enum(FINAL_STATUSES);
export type FinalStatus = z.infer<typeof FinalStatus>;

/** An app's state as reports show it. */
export const AppState = z.enum(APP_STATES);
export type AppState = z.infer<typeof AppState>;
