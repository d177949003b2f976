import { NOTHING } from "../../../../shared/protocol/resource.ts";
import { fits } from "../../ledger/tally.ts";
import { exceedsMax, hasOwnMax } from "../../limits.ts";
import {
  type App,
  type Ask,
  type Cluster,
  type Container,
  type Hold,
  isPolicyNotice,
  type Node,
} from "../../policy.ts";
import { isBelow, isClaim, isFirm, queueAtMaxLater, roomLater, take } from "./room.ts";
import { aboveGuarantee } from "./standing.ts";
import { noticesOf, type Step } from "./step.ts";

/** Claims and their notices, from the round that makes them to a grant and a kill, or a cancel. */
export class Claims {
  /** Asks that may have claims, in the order of their first. */
  readonly claimants = new Set<Ask>();
  readonly #cluster: Cluster;
  readonly #shedding = new Set<Node>();
  /** Containers lost to preemption for which the app has had no start or claim since. */
  readonly #owed = new WeakMap<App, number>();
  /** Claims that left their leaf within its guarantee, as that then stood. */
  readonly #withinGuarantee = new WeakSet<Hold>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  sheddingNodes(): Node[] {
    return [...this.#shedding];
  }

  owedTo(app: App): number {
    return this.#owed.get(app) ?? 0;
  }

  repay(app: App): void {
    if (this.owedTo(app) > 0) this.#owed.set(app, this.owedTo(app) - 1);
  }

  /** Claims first, and then warns. */
  carryOut(steps: readonly Step[]): void {
    const cluster = this.#cluster;
    const { observeOnly, graceMs } = cluster.preemption;
    const victims: Container[] = [];
    const firm: Hold[] = [];
    for (const step of steps) {
      const claim = observeOnly ? undefined : cluster.hold("claim", step.ask, step.node);
      for (const [container, notice] of noticesOf(step, cluster)) {
        cluster.warn(container, notice);
        if (claim) victims.push(container);
      }
      if (claim) this.claimants.add(step.ask);
      if (claim && step.firm) firm.push(claim);
    }
    for (const { node } of victims) this.#shedding.add(node);
    for (const claim of firm) {
      claim.dueMs = cluster.now();
      for (const { notice } of claim.node.containers)
        claim.dueMs = Math.max(claim.dueMs, notice?.deadlineMs ?? 0);
      if (claim.ask.account && !aboveGuarantee(claim.ask.account.queue)) this.#withinGuarantee.add(claim);
      this.repay(claim.ask.app);
    }
    if (victims.length > 0) cluster.after(graceMs, () => this.#deadline(victims));
  }

  #deadline(victims: readonly Container[]): void {
    this.#dropHopeless();
    for (const node of new Set(victims.map((victim) => victim.node))) this.review(node);
    // Tasks go first, so that they end as preempted and not as orphans.
    for (const victim of victims.toSorted((a, b) => Number(a.am) - Number(b.am))) {
      if (isPolicyNotice(victim.notice)) this.#cluster.kill(victim);
    }
  }

  /** Gives up the claims that the round should judge afresh. Their notices stand until `afterRound`. */
  beforeRound(): void {
    for (const ask of this.claimants) {
      for (const claim of ask.holds.filter(isClaim).reverse()) {
        const outgrown = this.#withinGuarantee.has(claim) && ask.account && aboveGuarantee(ask.account.queue);
        if (!claim.pinned && (outgrown || !isFirm(claim))) this.#cluster.drop(claim);
      }
      if (ask.held === 0) this.claimants.delete(ask);
    }
    this.#dropHopeless();
  }

  afterRound(): void {
    for (const node of this.#shedding) this.review(node);
  }

  /** A node can fall silent, a maximum shrink, and a refresh turn preemption off. */
  #dropHopeless(): void {
    const { enabled, observeOnly } = this.#cluster.preemption;
    const off = !enabled || observeOnly;
    for (const ask of this.claimants) {
      for (const hold of ask.holds.filter(isClaim).reverse()) {
        const { node } = hold;
        // A node that is merely slow has until the deadline, since its AMs may be saving already.
        const silent =
          !this.#cluster.responsive(node) && (!isFirm(hold) || this.#cluster.now() >= hold.dueMs);
        const overMax = ask.account && queueAtMaxLater(ask.account.queue, NOTHING);
        if (off || overMax || silent || !fits(NOTHING, roomLater(node))) this.#cluster.drop(hold);
      }
    }
  }

  /** After an AM has changed the ask, which may no longer allow a node, or want as much. */
  revise(ask: Ask): void {
    for (const hold of ask.holds.filter(({ node }) => !ask.localityOn(node))) this.#withdraw(hold);
    this.trim(ask);
  }

  /** Drops holds beyond the ask's count: waits first, and claims that have cost a victim last. */
  trim(ask: Ask): void {
    const excess = ask.holds.length - ask.count;
    if (excess <= 0) return;
    const worth = (hold: Hold) => Number(isClaim(hold)) + Number(isFirm(hold)) + 2 * Number(hold.pinned);
    const newestFirst = ask.holds.toReversed();
    if (ask.held > 0) newestFirst.sort((a, b) => worth(a) - worth(b));
    for (const hold of newestFirst.slice(0, excess)) this.#withdraw(hold);
  }

  #withdraw(hold: Hold): void {
    this.#cluster.drop(hold);
    this.review(hold.node);
  }

  /** Whether the maxima above the claim have room for it and for every older claim. */
  fitsUnderMaxima(claim: Hold): boolean {
    for (let queue = claim.ask.account?.queue; queue?.parent; queue = queue.parent) {
      if (!hasOwnMax(queue) || !exceedsMax(queue, 0, 0)) continue;
      const room = { ...queue.max };
      take(room, queue.used);
      for (const ask of this.claimants) {
        if (!isBelow(ask.account?.queue, queue)) continue;
        take(room, ask.size, ask.holds.filter((hold) => isClaim(hold) && hold.id <= claim.id).length);
      }
      if (!fits(NOTHING, room)) return false;
    }
    return true;
  }

  /** A warned container has gone, so the claims that its room serves stay where they are. */
  victimGone({ app, node, status }: Container): void {
    if (status?.exitStatus !== 0) this.#owed.set(app, this.owedTo(app) + 1);
    const room = node.clearing;
    for (const claim of node.holds.filter(isClaim)) {
      if (room.memory <= 0 || room.vcores <= 0) break;
      claim.pinned = true;
      take(room, claim.ask.size);
    }
  }

  /** A notice belongs to no one ask: it is cancelled once every claim can be filled in time without it. */
  review(node: Node): void {
    if (!this.#shedding.has(node)) return;
    const warned = [...node.containers].filter(({ notice }) => isPolicyNotice(notice));
    const deadline = ({ notice }: Container) => notice?.deadlineMs ?? 0;
    // Where either of two could be spared, it is the one whose own claimant has gone.
    const wanted = ({ notice }: Container) =>
      Number(node.holds.some((hold) => isFirm(hold) && hold.ask.app === notice?.forApp));
    warned.sort(
      (a, b) =>
        Number(b.am) - Number(a.am) ||
        wanted(a) - wanted(b) ||
        deadline(b) - deadline(a) ||
        a.serial - b.serial,
    );
    for (const container of warned) {
      if (!container.notice || this.#needed(container)) continue;
      this.#cluster.cancel(container);
      if (container.am) for (const task of [...container.app.warned]) this.review(task.node);
    }
    if (node.warned.count === 0) this.#shedding.delete(node);
  }

  #needed(container: Container): boolean {
    const { app, account, node, size, am } = container;
    if (!account.queue.spec.preemptable) return false;
    if (!am && isPolicyNotice(app.attempt?.amContainer?.notice)) return true;
    for (let queue = account.queue; queue.parent; queue = queue.parent) {
      const { memory, vcores } = queue.warned;
      const makesHeadroom = queue.held.count > 0 && hasOwnMax(queue);
      if (makesHeadroom && exceedsMax(queue, size.memory - memory, size.vcores - vcores)) return true;
    }
    const others = [...node.containers].filter((other) => other.notice && other !== container);
    const unclaimed = node.clearing;
    return node.holds.some((claim) => {
      if (!isFirm(claim) && !claim.pinned) return false;
      take(unclaimed, claim.ask.size);
      const room = { ...unclaimed };
      for (const other of others)
        if ((other.notice?.deadlineMs ?? 0) <= claim.dueMs) take(room, other.size, -1);
      return !fits(NOTHING, room);
    });
  }
}
