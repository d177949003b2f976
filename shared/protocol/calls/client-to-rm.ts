import * as z from "zod";
import { APPLICATION_ID } from "../ids.ts";
import { AppState } from "../records.ts";
import { ApplicationReport, ClusterReport, NodeReport } from "../reports.ts";
import { Resource } from "../resource.ts";
import { AmWork, CommandWork } from "../work.ts";

const nothing = z.object({});
const applicationId = z.string().regex(APPLICATION_ID);

export const Submission = z.object({
  applicationId,
  applicationName: z.string(),
  user: z.string(),
  groups: z.array(z.string()).optional(),
  queue: z.string().describe("A leaf's name or path. `default` lets the placement rules choose"),
  priority: z.int().optional(),
  applicationType: z.string().optional(),
  tags: z.array(z.string()).optional(),
  maxAppAttempts: z.int().optional(),
  keepContainersAcrossApplicationAttempts: z.boolean().optional(),
  nodeLabelExpression: z.string().optional(),
  am: z
    .object({ resource: Resource, work: z.discriminatedUnion("kind", [AmWork, CommandWork]) })
    .optional()
    .describe("Left out for an unmanaged AM, which the client starts itself as attempt 1"),
});
export type Submission = z.infer<typeof Submission>;

/** A page of a list, so that no reply outgrows a NATS message. */
const limit = z.int().positive().max(1000).optional();
const more = z.boolean().describe("Whether another page follows");

export const clientToRm = {
  getNewApplication: {
    request: nothing,
    reply: z.object({ applicationId, maximumResourceCapability: Resource }),
  },
  /** Answers once the app is stored and either accepted or failed. A known id is a silent success. */
  submitApplication: { request: Submission, reply: z.object({ state: AppState, diagnostics: z.string() }) },
  getApplicationReport: { request: z.object({ applicationId }), reply: ApplicationReport },
  /** In the order of their ids, so that an app which starts or ends between two pages moves no other. */
  getApplications: {
    request: z.object({
      states: z.array(AppState).optional(),
      after: applicationId.optional().describe("The last id of the page before"),
      limit,
    }),
    reply: z.object({ applications: z.array(ApplicationReport), more }),
  },
  getClusterNodes: {
    request: z.object({
      nodeId: z.string().optional().describe("Only this node"),
      offset: z.int().nonnegative().optional(),
      limit,
    }),
    reply: z.object({ nodes: z.array(NodeReport), more }),
  },
  getCluster: {
    request: z.object({
      queues: z.array(z.string()).optional().describe("Only the root and the queues of these paths"),
    }),
    reply: ClusterReport,
  },
  forceKillApplication: {
    request: z.object({ applicationId, diagnostics: z.string().optional() }),
    reply: z.object({ isKillCompleted: z.boolean() }),
  },
  failApplicationAttempt: { request: z.object({ attemptId: z.string() }), reply: nothing },
  updateNodeResource: {
    request: z.object({
      nodeId: z.string(),
      memory: z.int().nonnegative().optional(),
      vcores: z.int().nonnegative().optional(),
      overcommitTimeoutMs: z.number().optional().describe("Left out or negative, containers run on"),
    }),
    reply: nothing,
  },
  decommissionNode: {
    request: z.object({
      nodeId: z.string(),
      timeoutMs: z.number().optional().describe("0 is at once; left out or negative, the drain has no limit"),
    }),
    reply: nothing,
  },
  recommissionNode: { request: z.object({ nodeId: z.string() }), reply: nothing },
  /** Switches to one of the scenario's `revisions`, by index. */
  refreshQueues: { request: z.object({ revision: z.int().nonnegative() }), reply: nothing },
  /** Takes containers whatever the policy thinks: the named ones, or else an app's newest. */
  preemptContainers: {
    request: z.object({
      containerIds: z.array(z.string()).optional(),
      applicationId: applicationId.optional(),
      count: z.int().positive().optional().describe("Of the app's tasks; 1 if left out"),
      am: z.boolean().optional().describe("Take the app's AM instead"),
      graceMs: z.number().nonnegative().optional(),
      contract: z.enum(["strict", "negotiable"]).optional(),
      cancelAfterMs: z.number().nonnegative().optional(),
    }),
    reply: z.object({ containerIds: z.array(z.string()) }),
  },
};
