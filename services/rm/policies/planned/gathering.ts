/** Whom the asks that wait on a node keep from its room. */
import type { Ask, Cluster, Queue } from "../../policy.ts";
import { rivalBranches, withinGuarantee } from "./asker.ts";

const MOST_WAITS_OF_A_LEAF = 8;

/** A wait gives way to an ask that passes Within against its owner. */
export function blocksAsk(owner: Ask, ask: Ask, cluster: Cluster): boolean {
  if (owner === ask) return false;
  const pair = ask.account && owner.account && rivalBranches(ask.account, owner.account, cluster);
  return !pair || !withinGuarantee(pair[0], ask.size);
}

/**
 * Whether a heartbeat leaves the leaf's other asks to the next round. Under `withinQueue`, hundreds of its apps could
 * each pass the waits before them, and wait on every node.
 */
export function crowdOut(owners: readonly Ask[], leaf: Queue, { preemption }: Cluster): boolean {
  if (owners.length < MOST_WAITS_OF_A_LEAF || !preemption.enabled || preemption.observeOnly) return false;
  return owners.filter(({ account }) => account?.queue === leaf).length >= MOST_WAITS_OF_A_LEAF;
}
