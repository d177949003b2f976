import { NOTHING, type Resource } from "../../../../shared/protocol/resource.ts";
import { remove } from "../../ledger/lists.ts";
import { fits } from "../../ledger/tally.ts";
import {
  type App,
  type Ask,
  type Cluster,
  type Container,
  type Hold,
  isPolicyNotice,
  type Node,
  type Queue,
} from "../../policy.ts";
import { Headroom } from "./headroom.ts";
import { noticeOfItsAm, Review, selfDefeatingClaim } from "./review.ts";
import { isClaim, isFirm, queueAtMaxLater, roomLater, stands, take } from "./room.ts";
import { aboveGuarantee } from "./standing.ts";
import { type Step, warnVictims } from "./step.ts";

/** Claims and their notices, from the round that makes them to a grant and a kill, or a cancel. */
export class Claims {
  /** Asks that may have claims, in the order of their first. */
  readonly claimants = new Set<Ask>();
  readonly #cluster: Cluster;
  /** Oldest first. It includes those that have gone since the last round. */
  #claims: Hold[] = [];
  #headroom = new Headroom([]);
  /** Claims on leftovers, which are off the books during a round. One that it makes again goes back unchanged. */
  readonly #riders = new Map<Node, Hold[]>();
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
      const claim = observeOnly ? undefined : this.#place(step);
      warnVictims(step, cluster, claim ? victims : []);
      if (claim && step.firm) firm.push(claim);
    }
    for (const { node } of victims) this.#shedding.add(node);
    for (const claim of firm) this.#makeFirm(claim);
    if (victims.length > 0) cluster.after(graceMs, () => this.#deadline(this.#withReprieved(victims)));
  }

  #place({ ask, node, firm }: Step): Hold {
    const claim = (firm ? undefined : this.#resumeRider(ask, node)) ?? this.#cluster.hold("claim", ask, node);
    this.#claims.push(claim);
    this.claimants.add(ask);
    return claim;
  }

  #resumeRider(ask: Ask, node: Node): Hold | undefined {
    const riders = this.#riders.get(node);
    const rider = riders?.find((one) => one.ask === ask);
    if (!riders || !rider) return undefined;
    remove(riders, rider);
    this.#cluster.draft.pencil(rider);
    return rider;
  }

  #makeFirm(claim: Hold): void {
    const { account, app } = claim.ask;
    claim.dueMs = this.#cluster.now();
    for (const { notice } of claim.node.containers) {
      if (notice && notice.deadlineMs > claim.dueMs) claim.dueMs = notice.deadlineMs;
    }
    if (account && !aboveGuarantee(account.queue)) this.#withinGuarantee.add(claim);
    this.repay(app);
  }

  #deadline(victims: readonly Container[]): void {
    this.#dropHopeless();
    for (const node of new Set(victims.map((victim) => victim.node))) this.review(node);
    // Tasks go first, so that they end as preempted and not as orphans.
    for (const victim of victims.toSorted((a, b) => Number(a.am) - Number(b.am))) {
      if (isPolicyNotice(victim.notice) && !this.#reprieve(victim)) this.#cluster.kill(victim);
    }
  }

  /** A task whose room nobody needs, and whose AM has since been warned, gets the AM's deadline. That may be cancelled. */
  #reprieve(task: Container): boolean {
    const notice = noticeOfItsAm(task);
    if (!notice || notice.deadlineMs <= this.#cluster.now() || new Review(task.node).needsRoomOf(task))
      return false;
    this.#cluster.cancel(task);
    this.#cluster.warn(task, { ...notice, reason: "with-am" });
    return true;
  }

  #withReprieved(victims: readonly Container[]): Container[] {
    const isDue = ({ notice }: Container) => !!notice && notice.deadlineMs <= this.#cluster.now();
    const tasks = victims.flatMap(({ am, app }) => (am ? [...app.warned].filter(isDue) : []));
    return [...new Set([...victims, ...tasks])];
  }

  /** Gives up the claims that the round should judge afresh. Their notices stand until `afterRound`. */
  beforeRound(): void {
    for (const claim of this.#newestFirst()) if (!claim.pinned && !isFirm(claim)) this.#setAside(claim);
    this.#dropOutgrown();
    this.#dropHopeless();
    this.#claims = this.#claims.filter(stands);
    for (const ask of this.claimants) if (ask.held === 0) this.claimants.delete(ask);
  }

  afterRound(): void {
    for (const rider of [...this.#riders.values()].flat()) {
      this.#cluster.draft.pencil(rider);
      this.#cluster.drop(rider);
    }
    this.#riders.clear();
    this.#headroom = new Headroom(this.#claims);
    for (const node of this.#shedding) this.review(node);
  }

  #newestFirst(): Hold[] {
    return this.#claims.filter(stands).reverse();
  }

  #setAside(rider: Hold): void {
    this.#cluster.draft.erase(rider);
    this.#riders.set(rider.node, [rider, ...(this.#riders.get(rider.node) ?? [])]);
  }

  /** Those that no longer leave their leaf within its guarantee. Its later claims beyond that do not count. */
  #dropOutgrown(): void {
    const lessLater = new Map<Queue, Resource>();
    for (const claim of this.#newestFirst()) {
      const leaf = claim.ask.account?.queue;
      if (!leaf || claim.pinned || !aboveGuarantee(leaf, lessLater.get(leaf))) continue;
      if (this.#withinGuarantee.has(claim)) this.#cluster.drop(claim);
      else {
        const discount = lessLater.get(leaf) ?? { ...NOTHING };
        take(discount, claim.ask.size);
        lessLater.set(leaf, discount);
      }
    }
  }

  /** A node can fall silent, a maximum shrink, and a refresh turn preemption off. */
  #dropHopeless(): void {
    const { enabled, observeOnly } = this.#cluster.preemption;
    const off = !enabled || observeOnly;
    for (const claim of this.#newestFirst()) {
      const { ask, node } = claim;
      // A node that is merely slow has until the deadline, since its AMs may be saving already.
      const silent =
        !this.#cluster.responsive(node) && (!isFirm(claim) || this.#cluster.now() >= claim.dueMs);
      const overMax = ask.account && queueAtMaxLater(ask.account.queue, NOTHING);
      if (off || overMax || silent || !fits(NOTHING, roomLater(node))) this.#cluster.drop(claim);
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
    return this.#headroom.admits(claim);
  }

  /** A warned container has gone, so the claims that its room serves stay where they are. */
  victimGone({ app, node, status }: Container): void {
    if (status?.exitStatus !== 0) this.#owed.set(app, this.owedTo(app) + 1);
    const room = node.clearing;
    for (const claim of node.holds.filter(isClaim)) {
      if (room.memory <= 0 || room.vcores <= 0) break;
      // One that rides on leftovers would keep other notices alive for the rest.
      if (!isFirm(claim) && !fits(claim.ask.size, room)) continue;
      claim.pinned = true;
      take(room, claim.ask.size);
    }
  }

  /** Cancels the node's notices that no claim needs, or none but the victim's own. */
  review(node: Node): void {
    if (!this.#shedding.has(node)) return;
    this.#cancelNeedless(node);
    const next = () => selfDefeatingClaim(node, this.#cluster);
    for (let claim = next(); claim; claim = next()) {
      this.#cluster.drop(claim);
      this.#cancelNeedless(node);
    }
    if (node.warned.count === 0) this.#shedding.delete(node);
  }

  #cancelNeedless(node: Node): void {
    let review = new Review(node);
    for (const container of review.spareable()) {
      if (!container.notice || review.needs(container)) continue;
      review.spare(container);
      this.#cluster.cancel(container);
      if (!container.am) continue;
      for (const other of new Set(Array.from(container.app.warned, (task) => task.node))) this.review(other);
      review = new Review(node);
    }
  }
}
