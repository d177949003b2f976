/** What a node, and the maxima above a leaf, will have room for. */
import type { Resource } from "../../../../shared/protocol/resource.ts";
import { exceedsMax, hasOwnMax } from "../../limits.ts";
import type { Ask, Cluster, Hold, Node, Partition, Queue } from "../../policy.ts";

export const isClaim = ({ kind }: Hold): boolean => kind === "claim";

/** A claim that keeps notices alive. The others only ride on what is left over. */
export const isFirm = ({ dueMs }: Hold): boolean => dueMs < Infinity;

/** Whether the hold is still on the books. */
export const stands = (hold: Hold): boolean => hold.node.holds.includes(hold);

export function take(room: Resource, size: Resource, count = 1): void {
  room.memory -= size.memory * count;
  room.vcores -= size.vcores * count;
}

/** What is clearing and unclaimed. */
export function roomNow(node: Node): Resource {
  return unclaimed(node, node.dying.memory, node.dying.vcores);
}

/** The same, once the warned containers have gone too. */
export function roomLater(node: Node): Resource {
  const { dying, warned } = node;
  return unclaimed(node, dying.memory + warned.memory, dying.vcores + warned.vcores);
}

/** The same, were every container to go. */
export function roomAtMost(node: Node): Resource {
  return unclaimed(node, node.used.memory, node.used.vcores);
}

function unclaimed(node: Node, freedMemory: number, freedVcores: number): Resource {
  let memory = node.freeMemory + freedMemory;
  let vcores = node.freeVcores + freedVcores;
  for (const hold of node.holds) {
    if (!isClaim(hold)) continue;
    memory -= hold.ask.size.memory;
    vcores -= hold.ask.size.vcores;
  }
  return { memory, vcores };
}

/** Whether the queue's maximum would leave no room for the size, even once the warned containers have gone. */
export function overMaxLater(queue: Queue, { memory, vcores }: Resource): boolean {
  return hasOwnMax(queue) && exceedsMax(queue, memory - queue.warned.memory, vcores - queue.warned.vcores);
}

/** The lowest such queue, from this one up. */
export function queueAtMaxLater(from: Queue, size: Resource): Queue | undefined {
  for (let queue = from; queue.parent; queue = queue.parent) if (overMaxLater(queue, size)) return queue;
  return undefined;
}

export function isBelow(queue: Queue | undefined, ancestor: Queue): boolean {
  return queue !== undefined && (queue === ancestor || isBelow(queue.parent, ancestor));
}

/** Whether the ask wants one more container on this very host than it has claims for there. */
export function wantsHost(ask: Ask, node: Node): boolean {
  let wanted = ask.places.get(node.id)?.count ?? 0;
  for (const hold of node.holds) if (hold.ask === ask && isClaim(hold)) wanted--;
  return wanted > 0;
}

/** Whether no node will do but the hosts that the ask names. */
export function onlyNamedHosts({ relaxed, places }: Ask, cluster: Cluster): boolean {
  if (relaxed) return false;
  for (const [name, row] of places) if (row.relaxed && !cluster.node(name)) return false;
  return true;
}

/** The nodes of the racks that the ask is bound to, unless they are more than so many. */
export function fewRackNodes(ask: Ask, { racks }: Partition, most: number): Node[] | undefined {
  if (ask.relaxed) return undefined;
  const nodes: Node[] = [];
  for (const [name, row] of ask.places) {
    const rack = row.relaxed ? racks.get(name) : undefined;
    if (rack && nodes.length + rack.size > most) return undefined;
    nodes.push(...(rack ?? []));
  }
  return nodes;
}

/** Whether a further claim on the node could be used. */
export function mayClaim(ask: Ask, node: Node): boolean {
  const locality = ask.localityOn(node);
  if (locality !== "node") return locality !== undefined;
  return wantsHost(ask, node) || (ask.places.get(node.rack)?.relaxed ?? false);
}
