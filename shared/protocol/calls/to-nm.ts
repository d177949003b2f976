import * as z from "zod";
import { CallError } from "../errors.ts";
import { Container, ContainerStatus } from "../records.ts";
import { Work } from "../work.ts";

/** An NM searches all its recent endings for each id that is not live. */
const MOST_IDS = 1000;

const containerIds = z.object({ containerIds: z.array(z.string()).max(MOST_IDS) });
const failedRequests = z.array(z.object({ containerId: z.string(), error: CallError }));
const outcomes = z.object({ succeededRequests: z.array(z.string()), failedRequests });

/** Called by AMs, and by the RM to start an AM. */
export const amToNm = {
  startContainers: {
    request: z.object({
      containers: z.array(z.object({ container: Container.describe("The grant, unchanged"), work: Work })),
    }),
    reply: outcomes,
  },
  stopContainers: { request: containerIds, reply: outcomes },
  getContainerStatuses: {
    request: containerIds,
    reply: z.object({ statuses: z.array(ContainerStatus), failedRequests }),
  },
  checkpointContainer: {
    request: z.object({
      containerId: z.string(),
      suspend: z
        .boolean()
        .optional()
        .describe("true leaves the task paused after the save, ready for release"),
    }),
    reply: z.object({ progressMs: z.number().describe("The work that is now stored") }),
  },
};

/** How faults reach an NM that stays up. */
export const clientToNm = {
  setNodeHealth: { request: z.object({ healthy: z.boolean() }), reply: z.object({}) },
  impairCheckpoints: {
    request: z.object({ extraMs: z.number().nonnegative(), fail: z.boolean() }),
    reply: z.object({}),
  },
  crashContainer: {
    request: z.object({ containerId: z.string(), exitStatus: z.int() }),
    reply: z.object({}),
  },
};
