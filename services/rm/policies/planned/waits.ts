/** An ask has at most one wait for each container that it wants, on the nodes with the most free. */
import { DEFAULT_PARTITION, type Resource } from "../../../../shared/protocol/resource.ts";
import { queueAtMax } from "../../limits.ts";
import type { Ask, Cluster, Hold, Node, Queue } from "../../policy.ts";
import { isClaim } from "./room.ts";

const MANY_ASKS = 50;

/** False only if no unlabelled ask could borrow this much of the node. */
export function borrowerMayFit({ partition }: Node, room: Resource, cluster: Cluster): boolean {
  if (!cluster.scheduler.sharedLabels.includes(partition.label)) return false;
  return cluster.partitions.get(DEFAULT_PARTITION)?.askSizes.mayFit(room) ?? false;
}

/**
 * A node's waits matter only once some ask fits in its room, and that heartbeat makes them afresh. Until then, many
 * asks would each be tried on thousands of nodes for nothing.
 */
export function waitsCanRest(node: Node, room: Resource, cluster: Cluster): boolean {
  const { askSizes } = node.partition;
  return askSizes.count > MANY_ASKS && !askSizes.mayFit(room) && !borrowerMayFit(node, room, cluster);
}

export function waitOn({ holds }: Node, ask: Ask): Hold | undefined {
  for (const hold of holds) if (hold.ask === ask && !isClaim(hold)) return hold;
  return undefined;
}

/** It has no use for waits that its queue's maximum would not let it fill. */
export function wantsAnotherWait({ holds, count, size, account }: Ask): boolean {
  if (holds.length >= count) return false;
  if (!account) return true;
  const { queue } = account;
  const { memory, vcores } = queue.waiting;
  return !queueAtMax(queue, { memory: size.memory + memory, vcores: size.vcores + vcores });
}

/** The ask's oldest wait on a node with less free than this one. */
export function poorerWait(ask: Ask, { freeMemory }: Node): Hold | undefined {
  if (ask.leastWaitedMb >= freeMemory) return undefined;
  let leastMb = Infinity;
  for (const hold of ask.holds) {
    if (isClaim(hold)) continue;
    if (hold.node.freeMemory < freeMemory) return hold;
    leastMb = Math.min(leastMb, hold.node.freeMemory);
  }
  setLeastWaited(ask, leastMb);
  return undefined;
}

/** The leaf's figure is drawn from those of its asks, so it goes when one of them changes. */
function setLeastWaited(ask: Ask, freeMb: number): void {
  ask.leastWaitedMb = freeMb;
  if (ask.account) ask.account.queue.leastWaitedMb = undefined;
}

/** True only if every ask of the leaf has all its waits, on other nodes that have at least as much free. */
export function waitsElsewhere(leaf: Queue, { freeMemory, holds }: Node): boolean {
  leaf.leastWaitedMb ??= leastWaitedIn(leaf);
  return leaf.leastWaitedMb >= freeMemory && !holds.some(({ ask }) => ask.account?.queue === leaf);
}

/** A wait that is yet to be made counts as one on a full node. */
function leastWaitedIn({ askers }: Queue): number {
  let leastMb = Infinity;
  for (const { asks } of askers) {
    for (const ask of asks) {
      if (ask.holds.length < ask.count) return 0;
      leastMb = Math.min(leastMb, ask.leastWaitedMb);
    }
  }
  return leastMb;
}

/** To be called when the node gains a wait, or loses free room. */
export function noteRoom({ holds, freeMemory }: Node): void {
  for (const { ask } of holds) if (ask.leastWaitedMb > freeMemory) setLeastWaited(ask, freeMemory);
}
