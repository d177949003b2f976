import { DEFAULT_PARTITION, type Resource } from "../../../../shared/protocol/resource.ts";
import { labelProblem } from "../../apps/sizes.ts";
import { type Account, AppAccount, User } from "../../ledger/account.ts";
import { fits } from "../../ledger/tally.ts";
import { isCapped, isPenalized, queueAtMax } from "../../limits.ts";
import { offer } from "../../locality.ts";
import type { Ask, Cluster, Hold, Locality, Node, Queue } from "../../policy.ts";
import { exceededUserLimit } from "../../user-limit.ts";
import { withinGuarantee } from "./asker.ts";
import type { Claims } from "./claims.ts";
import { crowdOut, isBlocked } from "./gathering.ts";
import { anyWithinFrom, type Order } from "./order.ts";
import { isBelow, isClaim, isFirm, stands, take } from "./room.ts";
import { contested } from "./standing.ts";
import { noteRoom, poorerWait, waitOn, waitsCanRest, waitsElsewhere, wantsAnotherWait } from "./waits.ts";

/** One heartbeat of one node: its claims, then claims from elsewhere, then the asks in order. */
export class Pass {
  /** Whether only time stands between an ask and this node, so that the next pass may differ. */
  unsettled = false;
  /** False only if every ask failed its limits. No other node need then look until something changes. */
  sawAsk = false;
  readonly #cluster: Cluster;
  readonly #claims: Claims;
  readonly #order: Order;
  readonly #node: Node;
  /** Free and unclaimed. */
  readonly #room: Resource;
  /** Each pass makes the waits afresh, in order, so one never blocks an earlier ask. */
  readonly #waits: Hold[] = [];
  /** The asks that wait here for more than there is. Each keeps all the room from the asks that it blocks. */
  readonly #gatherers: Ask[] = [];
  /** Whether a limit has cost some user their turns. */
  #metLimit = false;

  constructor(cluster: Cluster, claims: Claims, order: Order, node: Node) {
    this.#cluster = cluster;
    this.#claims = claims;
    this.#order = order;
    this.#node = node;
    this.#room = node.free;
  }

  run(): void {
    const node = this.#node;
    if (node.holds.length > 0) this.#fillClaims();
    if (this.#claims.claimants.size > 0 && this.#hasRoom()) this.#moveClaimsHere();
    if (this.#isWorthOffering()) this.#serveAsks();
    else this.sawAsk = true;
    if (this.#cluster.scheduler.sharedLabels.includes(node.partition.label)) this.#lend();
    if (node.holds.length > 0) this.#dropOldWaits();
  }

  #serveAsks(): void {
    const node = this.#node;
    const passOver = (account: User | AppAccount) => this.#passOver(account);
    const turns = this.#order.turns(node.partition, (queue) => this.#shutOut(queue), { node, passOver });
    // Those that are bound elsewhere get no turn here.
    if (node.partition.root.bound?.count) this.sawAsk = true;
    const { minAllocation } = this.#cluster.scheduler;
    for (let ask = turns.next(); ask; ask = this.#isWorthOffering() ? turns.next() : undefined) {
      this.#consider(ask);
      if (this.#gatherers.at(-1) === ask) turns.narrow?.((sibling) => anyWithinFrom(sibling, minAllocation));
    }
  }

  #dropOldWaits(): void {
    for (const hold of this.#node.holds.filter((one) => !isClaim(one) && !this.#waits.includes(one))) {
      this.#cluster.drop(hold);
    }
  }

  #hasRoom(): boolean {
    return fits(this.#cluster.scheduler.minAllocation, this.#room);
  }

  #isWorthOffering(): boolean {
    return this.#hasRoom() && !waitsCanRest(this.#node, this.#room, this.#cluster);
  }

  /** Oldest first. One that cannot be filled yet keeps its room from the younger ones. */
  #fillClaims(): void {
    for (const claim of this.#node.holds.filter(isClaim)) {
      const { ask } = claim;
      if (!stands(claim)) continue;
      if (fits(ask.size, this.#room) && this.#claims.fitsUnderMaxima(claim)) this.#grant(ask, claim);
      else take(this.#room, ask.size);
    }
  }

  /** A claim that fits here needs no victim where it was. */
  #moveClaimsHere(): void {
    const node = this.#node;
    const movable = (hold: Hold) => isClaim(hold) && !hold.pinned && hold.node !== node;
    for (const ask of this.#claims.claimants) {
      while (fits(ask.size, this.#room) && ask.label === node.partition.label && ask.localityOn(node)) {
        const claim =
          ask.holds.findLast((hold) => movable(hold) && isFirm(hold)) ?? ask.holds.findLast(movable);
        if (!claim || !this.#claims.fitsUnderMaxima(claim)) break;
        this.#grant(ask, claim);
        this.#claims.review(claim.node);
      }
      if (!this.#hasRoom()) return;
    }
  }

  /** Whether no ask of the queue could use this node now. */
  #shutOut(queue: Queue): boolean {
    if (!queue.reaches(this.#node) || this.#isFull(queue)) return true;
    if (queue.userLimit?.holdsBackAll || isPenalized(queue, this.#cluster)) return true;
    if (!queue.spec.leaf) return false;
    if (!fits(queue.leastAsk, this.#room) && waitsElsewhere(queue, this.#node)) {
      this.sawAsk = true;
      return true;
    }
    const [first] = this.#gatherers;
    if (!first) return false;
    if (this.#gatherers.some(({ account }) => account?.queue === queue))
      return !contested(queue, this.#cluster) || crowdOut(this.#gatherers, queue, this.#cluster);
    const owner = first.account?.queue;
    let branch = queue;
    while (branch.parent && !isBelow(owner, branch.parent)) branch = branch.parent;
    return !withinGuarantee(branch, queue.leastAsk);
  }

  /** Whether the maxima leave no room for any ask of the queue. */
  #isFull(queue: Queue): boolean {
    if (!isCapped(queue)) return false;
    return !!queueAtMax(queue, queue.spec.leaf ? queue.leastAsk : this.#cluster.scheduler.minAllocation);
  }

  /** On a full cluster, hundreds of apps can be ahead of the one that waits here. This is far quicker than their turns. */
  #passOver(account: User | AppAccount): boolean {
    if (!account.reaches(this.#node)) return true;
    const user = account instanceof AppAccount ? account.parent : account;
    if (user.parent.userLimit?.holdsBack(user)) {
      this.#metLimit = true;
      return true;
    }
    if (account instanceof User) return false;
    for (const ask of account.asksFor(this.#node))
      if (this.#couldUse(ask) && !this.#isBlocked(ask)) return false;
    this.sawAsk = true;
    return true;
  }

  /** At once, or to gather. */
  #couldUse(ask: Ask): boolean {
    const node = this.#node;
    return (
      fits(ask.size, this.#room) || wantsAnotherWait(ask) || !!(poorerWait(ask, node) ?? waitOn(node, ask))
    );
  }

  #isBlocked(ask: Ask): boolean {
    return isBlocked(ask, this.#gatherers, this.#cluster);
  }

  #isHeldBack({ parent: user }: AppAccount): boolean {
    if (!exceededUserLimit(user, this.#cluster.scheduler)) return false;
    user.parent.userLimit?.holdBack(user);
    this.#metLimit = true;
    return true;
  }

  #consider(ask: Ask): void {
    const cluster = this.#cluster;
    const node = this.#node;
    const { account, size } = ask;
    if (!account || this.#isHeldBack(account) || queueAtMax(account.queue, size)) return;
    this.sawAsk = true;
    const nearest = ask.localityOn(node);
    if (!nearest || this.#isBlocked(ask)) return;
    const room = this.#room;
    const wait = waitOn(node, ask);
    if (!fits(size, room)) {
      if (room.memory > 0 && room.vcores > 0 && this.#couldGather(ask) && this.#wait(ask, wait))
        this.#gatherers.push(ask);
      return;
    }
    // An ask that has waited here for a whole heartbeat has been offered every other node.
    const hopesNoMore = wait || (nearest === "rack" && !ask.namesHost);
    const locality = hopesNoMore ? nearest : offer(ask, node, cluster.scheduler);
    if (locality) {
      this.#grant(ask, wait, locality);
      return;
    }
    this.unsettled = true;
    const { total, root } = node.partition;
    const scarce = root.used.memory + root.pending.memory > total.memory;
    // This wait lasts only a heartbeat, so it gives way to nobody.
    if (scarce && this.#wait(ask, undefined)) take(this.#room, size);
  }

  /** AMs stay until their apps end, and those may need this room to end: only tasks are waited for. */
  #couldGather({ size, sinceMs }: Ask): boolean {
    const most = this.#node.partition.bound(this.#node.size);
    take(most, this.#node.amUsed);
    if (!fits(size, most)) return false;
    const offeredEveryNode = this.#cluster.now() - sinceMs >= this.#cluster.heartbeatMs;
    if (!offeredEveryNode) this.unsettled = true;
    return offeredEveryNode;
  }

  /** An ask that has all the waits that it could use gives up one on a poorer node. */
  #wait(ask: Ask, existing: Hold | undefined): boolean {
    const node = this.#node;
    if (!existing && !wantsAnotherWait(ask)) {
      const poorer = fits(ask.size, node.free) ? undefined : poorerWait(ask, node);
      if (!poorer) return false;
      this.#cluster.drop(poorer);
    }
    this.#waits.push(existing ?? this.#cluster.hold("wait", ask, node));
    noteRoom(node);
    return true;
  }

  /** Unlabelled tasks may borrow what a shared label's own asks leave. They have no guarantee there. */
  #lend(): void {
    const node = this.#node;
    const unlabelled = this.#cluster.partitions.get(DEFAULT_PARTITION);
    if (!unlabelled || this.#waits.length > 0) return;
    const barred = (queue: Queue) =>
      !this.#hasRoom() ||
      !unlabelled.askSizes.mayFit(this.#room) ||
      !queue.reaches(node) ||
      (queue.spec.leaf && !!labelProblem(queue.spec, node.partition.label));
    const fitsHere = (ask: Ask) => !ask.am && fits(ask.size, this.#room);
    const passOver = (account: Account) =>
      !account.reaches(node) || (account instanceof AppAccount && !account.asks.some(fitsHere));
    const turns = this.#order.turns(unlabelled, barred, { node, passOver });
    for (let ask = turns.next(); ask; ask = turns.next()) {
      if (!fitsHere(ask) || !ask.localityOn(node)) continue;
      if (this.#cluster.now() - ask.sinceMs < this.#cluster.heartbeatMs) this.unsettled = true;
      else this.#grant(ask, undefined);
    }
  }

  #grant(ask: Ask, hold: Hold | undefined, locality?: Locality): void {
    if (!hold || !isFirm(hold)) this.#claims.repay(ask.app);
    this.#cluster.allocate(ask, this.#node, { hold, locality });
    // Their turns are over, so the next pass must see whether this grant has raised their limits.
    if (this.#metLimit) this.unsettled = true;
    take(this.#room, ask.size);
    noteRoom(this.#node);
    this.#claims.trim(ask);
  }
}
