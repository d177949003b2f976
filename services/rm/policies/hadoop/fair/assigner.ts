/** Offers one node to the fair scheduler's queues and apps. Reservations do not count as use here. */
import type { Resource } from "../../../../../shared/protocol/resource.ts";
import type { SchedulerSettings } from "../../../../../shared/scenario/model.ts";
import { fits } from "../../../ledger/tally.ts";
import { hasOwnMax, isPenalized } from "../../../limits.ts";
import { offer } from "../../../locality.ts";
import type { AppAccount, Ask, Cluster, Hold, Locality, Node, Queue } from "../../../policy.ts";
import { plus } from "../measure.ts";
import type { AppViews, ChildViews } from "../views.ts";
import { hasRoomForAm } from "./am-share.ts";
import { type Askers, delaysLocality, type Kind } from "./askers.ts";
import type { Demands } from "./demands.ts";
import type { Earmarks } from "./earmarks.ts";
import { hasQuotaFor, isLarge } from "./reserving.ts";
import type { AppShares } from "./shares.ts";
import type { Starvation } from "./starvation.ts";

export interface FairState {
  readonly cluster: Cluster;
  readonly shares: AppShares;
  readonly starvation: Starvation;
  readonly demands: Demands;
  readonly earmarks: Earmarks;
  readonly children: ChildViews;
  readonly askers: AppViews<Askers>;
  askChanged(ask: Ask): void;
}

/** Whether the maxima, and the leaf's limit on AMs, have room for such an ask. */
function withinLimits({ am, size }: Kind | Ask, leaf: Queue): boolean {
  for (let queue: Queue | undefined = leaf; queue; queue = queue.parent) {
    if (hasOwnMax(queue) && !fits(plus(queue.used, size), queue.max)) return false;
  }
  return !am || hasRoomForAm(leaf, size);
}

function isValid(ask: Ask, leaf: Queue, node: Node): boolean {
  return !!ask.localityOn(node) && fits(ask.size, node.partition.bound(node.size)) && withinLimits(ask, leaf);
}

/** Whether the reservation is good, and has yet to fit. */
export function isWaiting({ ask, node }: Hold): boolean {
  return !fits(ask.size, node.free) && !!ask.account && isValid(ask, ask.account.queue, node);
}

/** False if offering the node to this app could neither place a container nor count a miss. */
export function mayUse(account: AppAccount, node: Node, scheduler: SchedulerSettings): boolean {
  const { queue } = account;
  for (const ask of account.asksFor(node)) {
    if ((fits(ask.size, node.free) || delaysLocality(scheduler)) && isValid(ask, queue, node)) return true;
  }
  return false;
}

/** The size of the container that was placed. */
type Assignment = Resource | "reserved" | undefined;

export class Assigner {
  /** Whether the same offer might end otherwise next time, with nothing changed in the ledger. */
  restless = false;
  private readonly state: FairState;
  private readonly node: Node;

  constructor(state: FairState, node: Node) {
    this.state = state;
    this.node = node;
  }

  toQueue(queue: Queue): Assignment {
    if (!queue.reaches(this.node)) return undefined;
    if (isPenalized(queue, this.state.cluster)) {
      this.restless = true;
      return undefined;
    }
    return queue.spec.leaf ? this.toLeaf(queue) : this.toChildren(queue);
  }

  private toChildren(parent: Queue): Assignment {
    for (const { item } of this.state.children.of(parent).entries) {
      const assignment = this.toQueue(item);
      if (assignment) return assignment;
    }
    return undefined;
  }

  private toLeaf(leaf: Queue): Assignment {
    return this.state.askers.of(leaf).firstResult(this.mayMatter, this.toAsker, this.node);
  }

  private readonly toAsker = (account: AppAccount): Assignment =>
    account.reaches(this.node) && !this.state.demands.seemsMet(account) ? this.toApp(account) : undefined;

  /** The first ask that accepts the node has the app's only chance at it, whether or not it fits. */
  toApp(account: AppAccount): Assignment {
    for (const ask of account.asksFor(this.node)) {
      const locality = isValid(ask, account.queue, this.node) ? this.offerTo(ask) : undefined;
      if (!locality) continue;
      if (fits(ask.size, this.node.free)) return this.allocate(ask, locality);
      if (!this.mayReserve(ask, account, locality)) return undefined;
      this.state.cluster.hold("reservation", ask, this.node);
      return "reserved";
    }
    return undefined;
  }

  /** Returns false if the reservation was no longer valid, and has been dropped. */
  toReservation(hold: Hold): boolean {
    const { ask } = hold;
    if (!ask.account || !isValid(ask, ask.account.queue, this.node)) {
      this.state.cluster.drop(hold);
      return false;
    }
    const locality = fits(ask.size, this.node.free) ? this.offerTo(ask) : undefined;
    if (locality) this.allocate(ask, locality, hold);
    return true;
  }

  /** False if neither this app nor a later one could use the node for such an ask, reserve it, or count a miss. */
  private readonly mayMatter = (kind: Kind, account: AppAccount): boolean => {
    const hopeful =
      fits(kind.size, this.node.free) ||
      kind.countsMisses ||
      (kind.large && this.state.starvation.anyStarvedFrom(account));
    return hopeful && withinLimits(kind, account.queue);
  };

  private offerTo(ask: Ask): Locality | undefined {
    const { scheduler } = this.state.cluster;
    const hopeful = delaysLocality(scheduler) && ask.places.size > 0 && ask.reach !== "any";
    const locality = offer(ask, this.node, scheduler);
    this.restless ||= hopeful;
    if (hopeful && ask.reach === "any") this.state.askChanged(ask);
    return locality;
  }

  private allocate(ask: Ask, locality: Locality, hold?: Hold): Resource {
    const { size } = this.state.cluster.allocate(ask, this.node, { hold, locality });
    this.state.earmarks.reduce(this.node, ask.app, size);
    return size;
  }

  private mayReserve(ask: Ask, account: AppAccount, locality: Locality): boolean {
    const { cluster, starvation, earmarks } = this.state;
    const { node } = this;
    return (
      node.holds.length === 0 &&
      isLarge(ask.size, account.queue, cluster.scheduler) &&
      !earmarks.find(node, ask.app) &&
      starvation.isStarved(account) &&
      hasQuotaFor(account, node, locality, cluster.scheduler)
    );
  }
}
