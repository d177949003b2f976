/** Ids between their text, which our messages carry, and the numbers that Hadoop's do. */
import * as ids from "../../shared/protocol/ids.ts";
import type { ApplicationId, AttemptId, ContainerId } from "./schema/records.ts";
import type { Read } from "./wire/protobuf.ts";

/** A container's numeric id keeps the RM's epoch above its lowest 40 bits. */
const EPOCH_UNIT = 2 ** 40;

export function appText({ clusterTimestamp, id }: Read<typeof ApplicationId>): string {
  return ids.applicationId(clusterTimestamp, id);
}

export function appNumbers(app: string): Read<typeof ApplicationId> {
  const [, clusterTimestamp, id] = app.split("_");
  return { clusterTimestamp: Number(clusterTimestamp), id: Number(id) };
}

export function attemptText({ applicationId, attempt }: Read<typeof AttemptId>): string {
  return ids.attemptId(appText(applicationId), attempt);
}

export function attemptNumbers(attempt: string): Read<typeof AttemptId> {
  return { applicationId: appNumbers(ids.appOfAttempt(attempt)), attempt: ids.numberOfAttempt(attempt) };
}

export function containerText({ attemptId, id }: Read<typeof ContainerId>): string {
  const epoch = Math.floor(id / EPOCH_UNIT);
  const prefix = ids.containerIdPrefix(appText(attemptId.applicationId), attemptId.attempt, epoch);
  return ids.containerId(prefix, id % EPOCH_UNIT);
}

export function containerNumbers(container: string): Read<typeof ContainerId> {
  const parsed = ids.parseContainerId(container);
  if (!parsed) throw new Error(`${container} is not a container's id`);
  return {
    attemptId: { applicationId: appNumbers(parsed.app), attempt: parsed.attempt },
    id: parsed.epoch * EPOCH_UNIT + parsed.number,
  };
}
