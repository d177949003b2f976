/** A notice belongs to no one ask: it is cancelled once every claim can be filled in time without it. */

import type { Resource } from "../../../../shared/protocol/resource.ts";
import type { Account } from "../../ledger/account.ts";
import {
  type Cluster,
  type Container,
  type Hold,
  isPolicyNotice,
  type Node,
  type Notice,
} from "../../policy.ts";
import { isFirm, overMaxLater, take } from "./room.ts";
import { sideOf } from "./standing.ts";

const deadlineOf = ({ notice }: Container) => notice?.deadlineMs ?? 0;

/** A task goes down with its AM. */
export function noticeOfItsAm({ am, app }: Container): Notice | undefined {
  const notice = am ? undefined : app.attempt?.amContainer?.notice;
  return isPolicyNotice(notice) ? notice : undefined;
}

const keepsNotices = (hold: Hold) => isFirm(hold) || hold.pinned;

/** What a node will have over at one time, once the claims that are due then, and all older ones, are filled. */
interface Slack extends Resource {
  readonly dueMs: number;
}

/** Which of a node's notices its claims need. It serves while nothing changes but through `spare`. */
export class Review {
  readonly #node: Node;
  readonly #warned: Container[] = [];
  /** A round's claims on a node are all due together, so these are few. */
  readonly #slacks: Slack[] = [];

  /** `without` is a claim to leave out of account. */
  constructor(node: Node, without?: Hold) {
    this.#node = node;
    const unclaimed = node.clearing;
    for (const claim of node.holds) {
      if (claim === without || !keepsNotices(claim)) continue;
      take(unclaimed, claim.ask.size);
      const last = this.#slacks.at(-1);
      if (last?.dueMs === claim.dueMs) take(last, claim.ask.size);
      else this.#slacks.push({ dueMs: claim.dueMs, memory: unclaimed.memory, vcores: unclaimed.vcores });
    }
    for (const container of node.containers) {
      if (!container.notice) continue;
      this.#warned.push(container);
      this.#withhold(container, -1);
    }
  }

  /** The warned containers that could each be spared, though perhaps not all together. Best first. */
  spareable(): Container[] {
    const spare = this.#warned.filter((one) => isPolicyNotice(one.notice) && !this.needs(one));
    if (spare.length < 2) return spare;
    // Where either of two could be spared, it is the one whose own claimant has gone.
    const claimants = new Set<unknown>(this.#node.holds.filter(isFirm).map(({ ask }) => ask.app));
    const wanted = ({ notice }: Container) => Number(claimants.has(notice?.forApp));
    return spare.sort(
      (a, b) =>
        Number(b.am) - Number(a.am) ||
        wanted(a) - wanted(b) ||
        deadlineOf(b) - deadlineOf(a) ||
        a.serial - b.serial,
    );
  }

  needs(container: Container): boolean {
    if (!container.account.queue.spec.preemptable) return false;
    return noticeOfItsAm(container) !== undefined || this.needsRoomOf(container);
  }

  needsRoomOf(container: Container): boolean {
    const { account, size } = container;
    for (let queue = account.queue; queue.parent; queue = queue.parent) {
      if (queue.held.count > 0 && overMaxLater(queue, size)) return true;
    }
    for (const { dueMs, memory, vcores } of this.#slacks) {
      const counts = Number(deadlineOf(container) <= dueMs);
      if (memory < counts * size.memory || vcores < counts * size.vcores) return true;
    }
    return false;
  }

  /** To be called before its notice is cancelled. */
  spare(container: Container): void {
    this.#withhold(container, 1);
  }

  #withhold(container: Container, sign: 1 | -1): void {
    for (const slack of this.#slacks)
      if (deadlineOf(container) <= slack.dueMs) take(slack, container.size, sign);
  }
}

/**
 * A claim that alone keeps a task of its own side under notice, so that the kill would hand the room straight back
 * (YARN-4059). That comes about when the claim's own victim goes early, and an older claim takes that room.
 */
export function selfDefeatingClaim(node: Node, cluster: Cluster): Hold | undefined {
  if (node.warned.count === 0) return undefined;
  const newest = new Map<Account, Hold>();
  for (const claim of node.holds) {
    const { account } = claim.ask;
    if (account && keepsNotices(claim)) newest.set(sideOf(account, cluster), claim);
  }
  const reviews = new Map<Hold, Review>();
  for (const container of node.containers) {
    const claim = isPolicyNotice(container.notice) && newest.get(sideOf(container.account, cluster));
    if (!claim) continue;
    const review = reviews.get(claim) ?? new Review(node, claim);
    if (!review.needs(container)) return claim;
    reviews.set(claim, review);
  }
  return undefined;
}
