/** A notice belongs to no one ask: it is cancelled once every claim can be filled in time without it. */
import { type Container, isPolicyNotice, type Node } from "../../policy.ts";
import { isFirm, overMaxLater, take } from "./room.ts";

const deadlineOf = ({ notice }: Container) => notice?.deadlineMs ?? 0;

/** The node's warned containers that could each be spared, though perhaps not all together. Best first. */
export function spareable(node: Node): Container[] {
  const warned = warnedOn(node);
  const spare = warned.filter((one) => isPolicyNotice(one.notice) && !isNeeded(one, warned));
  if (spare.length < 2) return spare;
  // Where either of two could be spared, it is the one whose own claimant has gone.
  const wanted = ({ notice }: Container) =>
    Number(node.holds.some((hold) => isFirm(hold) && hold.ask.app === notice?.forApp));
  return spare.sort(
    (a, b) =>
      Number(b.am) - Number(a.am) ||
      wanted(a) - wanted(b) ||
      deadlineOf(b) - deadlineOf(a) ||
      a.serial - b.serial,
  );
}

function warnedOn({ containers }: Node): Container[] {
  const warned: Container[] = [];
  for (const container of containers) if (container.notice) warned.push(container);
  return warned;
}

export function isNeeded(container: Container, warned = warnedOn(container.node)): boolean {
  const { app, account, size, am } = container;
  if (!account.queue.spec.preemptable) return false;
  if (!am && isPolicyNotice(app.attempt?.amContainer?.notice)) return true;
  for (let queue = account.queue; queue.parent; queue = queue.parent) {
    if (queue.held.count > 0 && overMaxLater(queue, size)) return true;
  }
  return leavesClaimShort(container, warned);
}

function leavesClaimShort(spared: Container, warned: readonly Container[]): boolean {
  const unclaimed = spared.node.clearing;
  for (const claim of spared.node.holds) {
    if (!isFirm(claim) && !claim.pinned) continue;
    take(unclaimed, claim.ask.size);
    let { memory, vcores } = unclaimed;
    for (const other of warned) {
      if (other === spared || deadlineOf(other) > claim.dueMs) continue;
      memory += other.size.memory;
      vcores += other.size.vcores;
    }
    if (memory < 0 || vcores < 0) return true;
  }
  return false;
}
