/** What the checker can say of a run. A violation fails it; a finding does only if asked to. */

export const VIOLATIONS = [
  "invalid-transition",
  "container-lifecycle",
  "grant-without-ask",
  "grant-beyond-node",
  "demand-lost",
  "demand-invented",
  "stray-notice",
  "short-notice",
  "protected-queue",
  "kill-without-notice",
  "kill-before-deadline",
  "start-beyond-size",
  "start-twice",
  "start-after-kill",
  "checkpoint-lost",
  "endings-disagree",
  "app-lost",
  "app-revived",
  "container-outlives-attempt",
  "stale-epoch",
  "deposed-store",
] as const;
export type ViolationRule = (typeof VIOLATIONS)[number];

export const FINDINGS = ["loop", "useless-kill", "back-to-victim", "starvation", "stall"] as const;
export type FindingRule = (typeof FINDINGS)[number];
