import type { FindingRule, Remark, ViolationRule } from "./summary.ts";

const KEPT_OF_A_RULE = 10;

export interface Remarks {
  violations: Remark<ViolationRule>[];
  findings: Remark<FindingRule>[];
  /** Why the log is incomplete. */
  missing: string[];
  /** Faults that the RM would not carry out. */
  refusals: string[];
  counts: Map<ViolationRule | FindingRule, number>;
}

export const newRemarks = (): Remarks => ({
  violations: [],
  findings: [],
  missing: [],
  refusals: [],
  counts: new Map(),
});

interface Judge {
  remarks: Remarks;
  nowMs: number;
}

/** Once an event is missing the accounts are wrong, and so prove nothing. */
export function violation({ remarks, nowMs }: Judge, rule: ViolationRule, message: string, t = nowMs): void {
  if (remarks.missing.length === 0 && count(remarks, rule)) remarks.violations.push({ rule, t, message });
}

/** A bad policy can earn a finding for every other container, so the words wait until they are needed. */
export function finding({ remarks }: Judge, rule: FindingRule, t: number, describe: () => string): void {
  if (count(remarks, rule)) remarks.findings.push({ rule, t, message: describe() });
}

export function missing({ remarks }: Judge, message: string): void {
  if (remarks.missing.length < KEPT_OF_A_RULE) remarks.missing.push(message);
}

/** Returns whether this one is to be kept. */
function count({ counts }: Remarks, rule: ViolationRule | FindingRule): boolean {
  const sofar = counts.get(rule) ?? 0;
  counts.set(rule, sofar + 1);
  return sofar < KEPT_OF_A_RULE;
}

export function refusal({ remarks }: Judge, message: string): void {
  if (remarks.refusals.length < KEPT_OF_A_RULE) remarks.refusals.push(message);
}
