/** Whom the asks that wait on a node keep from its room. */
import type { Account } from "../../ledger/account.ts";
import type { Ask, Cluster, Queue } from "../../policy.ts";
import { rivalBranches, withinGuarantee } from "./asker.ts";

const MOST_WAITS_OF_A_LEAF = 8;

/** A wait gives way to an ask that passes Within against its owner. The newest is the likeliest not to. */
export function isBlocked(ask: Ask, owners: readonly Ask[], cluster: Cluster): boolean {
  let passed: Account | undefined;
  for (let index = owners.length - 1; index >= 0; index--) {
    const owner = owners[index] as Ask;
    if (owner === ask) continue;
    const branch = ask.account && owner.account && rivalBranches(ask.account, owner.account, cluster)?.[0];
    if (!branch || (branch !== passed && !withinGuarantee(branch, ask.size))) return true;
    passed = branch;
  }
  return false;
}

/**
 * Whether a heartbeat leaves the leaf's other asks to the next round. Under `withinQueue`, hundreds of its apps could
 * each pass the waits before them, and wait on every node.
 */
export function crowdOut(owners: readonly Ask[], leaf: Queue, { preemption }: Cluster): boolean {
  if (owners.length < MOST_WAITS_OF_A_LEAF || !preemption.enabled || preemption.observeOnly) return false;
  return owners.filter(({ account }) => account?.queue === leaf).length >= MOST_WAITS_OF_A_LEAF;
}
