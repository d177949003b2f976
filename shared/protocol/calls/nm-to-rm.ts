import * as z from "zod";
import { Container, ContainerStatus } from "../records.ts";
import { Resource } from "../resource.ts";

export const Kill = z.object({ containerId: z.string(), exitStatus: z.int(), diagnostics: z.string() });
export type Kill = z.infer<typeof Kill>;

export const nmToRm = {
  registerNodeManager: {
    request: z.object({
      nodeId: z.string().min(1),
      rack: z.string(),
      label: z.string(),
      resource: Resource,
      healthy: z.boolean(),
      containerStatuses: z
        .array(z.object({ container: Container, status: ContainerStatus }))
        .describe("Every live container, and every completion that the RM has not yet let go"),
    }),
    reply: z.object({
      nodeAction: z.enum(["NORMAL", "SHUTDOWN"]),
      diagnostics: z.string().optional(),
      resource: Resource.optional().describe("The node's size, if an operator has changed it"),
    }),
  },
  nodeHeartbeat: {
    request: z.object({
      responseId: z.int(),
      healthy: z.boolean(),
      started: z.array(z.string()).describe("Containers accepted since the last answered heartbeat"),
      completed: z.array(ContainerStatus).describe("Containers ended since then. This acknowledges a kill"),
    }),
    reply: z.object({
      responseId: z.int(),
      nodeAction: z.enum(["NORMAL", "RESYNC", "SHUTDOWN"]),
      containersToCleanup: z
        .array(Kill)
        .describe("Repeated until a heartbeat lists each as completed, even one that the NM never saw"),
      containersToBeRemovedFromNM: z.array(z.string()).describe("Completions that the NM may now forget"),
      resource: Resource.optional().describe("The node's new size"),
    }),
  },
  unRegisterNodeManager: { request: z.object({}), reply: z.object({}) },
};
