/** What a node, and the maxima above a leaf, will have room for. */
import type { Resource } from "../../../../shared/protocol/resource.ts";
import { exceedsMax, hasOwnMax } from "../../limits.ts";
import type { Ask, Hold, Node, Queue } from "../../policy.ts";

export const isClaim = ({ kind }: Hold): boolean => kind === "claim";

/** A claim that keeps notices alive. The others only ride on what is left over. */
export const isFirm = ({ dueMs }: Hold): boolean => dueMs < Infinity;

export function take(room: Resource, size: Resource, count = 1): void {
  room.memory -= size.memory * count;
  room.vcores -= size.vcores * count;
}

/** What is clearing and unclaimed. */
export function roomNow(node: Node): Resource {
  const room = node.clearing;
  for (const hold of node.holds) if (isClaim(hold)) take(room, hold.ask.size);
  return room;
}

/** The same, once the warned containers have gone too. */
export function roomLater(node: Node): Resource {
  const room = roomNow(node);
  take(room, node.warned, -1);
  return room;
}

/** The lowest queue whose maximum would leave no room for the size, even once the warned containers have gone. */
export function queueAtMaxLater(leaf: Queue, size: Resource): Queue | undefined {
  for (let queue = leaf; queue.parent; queue = queue.parent) {
    const { memory, vcores } = queue.warned;
    if (hasOwnMax(queue) && exceedsMax(queue, size.memory - memory, size.vcores - vcores)) return queue;
  }
  return undefined;
}

export function isBelow(queue: Queue | undefined, ancestor: Queue): boolean {
  return queue !== undefined && (queue === ancestor || isBelow(queue.parent, ancestor));
}

/** Whether the ask wants one more container on this very host than it has claims for there. */
export function wantsHost(ask: Ask, node: Node): boolean {
  const claims = node.holds.filter((hold) => hold.ask === ask && isClaim(hold));
  return claims.length < (ask.places.get(node.id)?.count ?? 0);
}

/** Whether a further claim on the node could be used. */
export function mayClaim(ask: Ask, node: Node): boolean {
  const locality = ask.localityOn(node);
  if (locality !== "node") return locality !== undefined;
  return wantsHost(ask, node) || (ask.places.get(node.rack)?.relaxed ?? false);
}
