/** Room that a waiting app might have had: what was freed for its queue, and what is reserved for others. */
import { formatCountOf, formatMemory } from "../../../shared/format/units.ts";
import type { AppAccount, Claims } from "../books/accounts.ts";
import { type Books, fits } from "../books/books.ts";

export const missedOf = ({ toDonor, toOthers }: Claims) => toDonor + toOthers;

/** Whether most of what was taken for the app's queue went elsewhere, some of it in the app's time. */
export function isInVain({ queue: { claims }, submittedMs, endedMs = Infinity }: AppAccount): boolean {
  const overlaps = claims.firstMissMs <= endedMs && claims.lastMissMs >= submittedMs;
  return overlaps && missedOf(claims) > claims.taken / 2;
}

export function describeClaims(path: string, { taken, toDonor, toOthers }: Claims): string {
  const fates = [
    ...(toDonor > 0 ? [`of ${toDonor} went back to the queue that lost it`] : []),
    ...(toOthers > 0 ? [`of ${toOthers} went to others`] : []),
  ];
  return `preemption took ${formatCountOf(taken, "container")} for ${path}, but the room ${fates.join(", and that ")}`;
}

/** A node on which one of the app's asks would fit now, but for another app's reservation. */
export function reservedRoom(books: Books, app: AppAccount): string | undefined {
  for (const [node, holder] of books.reservations) {
    if (holder === app || holder.endedMs !== undefined || node.state !== "RUNNING") continue;
    for (const ask of app.asks.values()) {
      if (ask.count === 0 || ask.label !== node.label || !fits(books, node.used, ask, node.size)) continue;
      const free = formatMemory(node.size.memory - node.used.memory);
      return `${node.name} had ${free} free, but was reserved for ${holder.name} in ${holder.queue.spec.path}`;
    }
  }
  return undefined;
}
