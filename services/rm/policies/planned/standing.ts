/** How an account stands against its guarantee, and where two accounts' lines of descent part. */
import { NOTHING, type Resource } from "../../../../shared/protocol/resource.ts";
import { type Account, type AppAccount, Queue } from "../../ledger/account.ts";
import type { Cluster } from "../../policy.ts";

/** Above any real ratio, so that accounts with no guarantee stand above all others, ordered by use. */
const NO_GUARANTEE = 1e12;

/** Standings that differ by less than this are level. */
export const HAIR = 1e-9;

/** Use over a line. Claims count as use; waits and warned containers do not. */
function ratio(account: Account, line: Resource, extra: Resource): number {
  const { used, held, warned } = account;
  const memory = used.memory + held.memory - warned.memory + extra.memory;
  if (line.memory <= 0) return NO_GUARANTEE + memory;
  if (line.vcores <= 0 || !account.governor?.weighsVcores) return memory / line.memory;
  return Math.max(
    memory / line.memory,
    (used.vcores + held.vcores - warned.vcores + extra.vcores) / line.vcores,
  );
}

export function standing(account: Account, extra: Resource = NOTHING): number {
  return ratio(account, account.guarantee, extra);
}

/** Where only memory counts, any line gives the same order. */
const ANY_LINE: Resource = { memory: 1, vcores: 0 };

/** Orders the users of a leaf, or the apps of a user, as their standings do, however many come and go. */
export function standingInLeaf(account: Account, leaf: Queue): number {
  return ratio(account, leaf.weighsVcores ? leaf.guarantee : ANY_LINE, NOTHING);
}

/** The standing against a fair queue's minimum. Anything else has none, and so stands high. */
export function standingOnMinimum(account: Account, extra: Resource = NOTHING): number {
  return account instanceof Queue && account.min.memory > 0 ? ratio(account, account.min, extra) : Infinity;
}

export function aboveGuarantee(account: Account, extra: Resource = NOTHING): boolean {
  const { guarantee } = account;
  return ratio(account, guarantee, extra) > (guarantee.memory > 0 ? 1 + HAIR : NO_GUARANTEE);
}

/** It stays above its guarantee if it loses less than this. */
export function surplusMb({ used, held, warned, guarantee }: Account): number {
  return used.memory + held.memory - warned.memory - guarantee.memory * (1 + HAIR);
}

/** Whether it runs no task and has claimed none. */
export function taskless({ used, amUsed, held, amHeld }: Account): boolean {
  return used.count === amUsed.count && held.count === amHeld.count;
}

/** The two accounts just below the nearest common ancestor, or undefined for one and the same app. */
export function branches(first: AppAccount, second: AppAccount): [Account, Account] | undefined {
  if (first === second) return undefined;
  let a: Account = first;
  let b: Account = second;
  while (a.parent !== b.parent) {
    if (a.depth >= b.depth) a = a.parent ?? a;
    else b = b.parent ?? b;
  }
  return [a, b];
}

/** Whether a leaf's users and apps are further levels, which can take from each other. */
export function contested({ spec }: Queue, { preemption, scheduler }: Cluster): boolean {
  return (
    preemption.withinQueue && spec.preemptableWithin && !(scheduler.type === "fair" && spec.order === "fifo")
  );
}

/** Nothing is taken for the side that it is taken from. */
export function sideOf(account: AppAccount, cluster: Cluster): Account {
  return contested(account.queue, cluster) ? account : account.queue;
}

/** Whether a leaf serves its users and apps by standing, and not oldest first. */
export function sharesOut(leaf: Queue, cluster: Cluster): boolean {
  return leaf.spec.order !== "fifo" || contested(leaf, cluster);
}
