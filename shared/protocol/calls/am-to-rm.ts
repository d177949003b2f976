import * as z from "zod";
import {
  Container,
  ContainerStatus,
  FinalStatus,
  NodeUpdate,
  PreemptionMessage,
  ResourceRequest,
} from "../records.ts";
import { Resource } from "../resource.ts";

export const amToRm = {
  registerApplicationMaster: {
    request: z.object({
      host: z.string().optional(),
      rpcPort: z.int().optional(),
      trackingUrl: z.string().optional(),
      held: z
        .array(z.object({ id: z.string(), nodeId: z.string() }))
        .optional()
        .describe(
          "On a resync, the containers that the AM believes it has. Any that are gone get a completion",
        ),
    }),
    reply: z.object({
      maximumResourceCapability: Resource,
      queue: z.string(),
      amContainerId: z.string().optional().describe("The AM's own container, unless it is unmanaged"),
      containersFromPreviousAttempts: z.array(Container),
    }),
  },
  allocate: {
    request: z.object({
      responseId: z.int().describe("0 after each register, then the id in the last reply"),
      progress: z.union([z.number(), z.nan()]).optional(),
      ask: z.array(ResourceRequest).optional().describe("The rows that changed"),
      release: z.array(z.string()).optional(),
      blacklistRequest: z
        .object({
          blacklistAdditions: z.array(z.string()).optional(),
          blacklistRemovals: z.array(z.string()).optional(),
        })
        .optional(),
    }),
    reply: z.object({
      responseId: z.int(),
      allocatedContainers: z.array(Container),
      completedContainersStatuses: z.array(ContainerStatus),
      containersFromPreviousAttempts: z
        .array(Container)
        .describe(
          "Running containers that the RM has found since the register, and the AM did not list as held",
        ),
      updatedNodes: z.array(NodeUpdate),
      availableResources: Resource.describe("A hint, not a promise"),
      numClusterNodes: z.int(),
      preemptionMessage: PreemptionMessage.optional(),
    }),
  },
  finishApplicationMaster: {
    request: z.object({ finalApplicationStatus: FinalStatus, diagnostics: z.string().optional() }),
    reply: z.object({ isUnregistered: z.boolean().describe("Repeat the call until this is true") }),
  },
};
