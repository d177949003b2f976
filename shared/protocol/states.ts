/** States as reports and events show them. Plain lists, so that they can be had without loading a schema. */

export const NODE_STATES = [
  "NEW",
  "RUNNING",
  "UNHEALTHY",
  "DECOMMISSIONING",
  "DECOMMISSIONED",
  "LOST",
  "REBOOTED",
  "SHUTDOWN",
] as const;

export const APP_STATES = [
  "NEW",
  "NEW_SAVING",
  "SUBMITTED",
  "ACCEPTED",
  "RUNNING",
  "FINISHED",
  "FAILED",
  "KILLED",
] as const;

export const FINAL_STATUSES = ["UNDEFINED", "SUCCEEDED", "FAILED", "KILLED"] as const;

export const isFinal = (state: (typeof APP_STATES)[number]) =>
  state === "FINISHED" || state === "FAILED" || state === "KILLED";
