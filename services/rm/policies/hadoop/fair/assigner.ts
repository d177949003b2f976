/** Offers one node to the fair scheduler's queues and apps. Reservations do not count as use here. */
import type { Resource } from "../../../../../shared/protocol/resource.ts";
import { fits } from "../../../ledger/tally.ts";
import { hasOwnMax } from "../../../limits.ts";
import { offer } from "../../../locality.ts";
import type { AppAccount, Ask, Cluster, Hold, Locality, Node, Queue } from "../../../policy.ts";
import { plus, times } from "../measure.ts";
import type { Earmarks } from "./earmarks.ts";
import { appsInOrder, childrenInOrder } from "./order.ts";
import { measureIn, roomForAms } from "./shares.ts";
import type { Starvation } from "./starvation.ts";

export interface FairState {
  readonly cluster: Cluster;
  readonly starvation: Starvation;
  readonly earmarks: Earmarks;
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
    if (queue.penaltyUntilMs > 0 && queue.penaltyUntilMs > this.state.cluster.now()) {
      this.restless = true;
      return undefined;
    }
    for (const child of childrenInOrder(queue)) {
      const assignment = this.toQueue(child);
      if (assignment) return assignment;
    }
    if (queue.askers.length === 0) return undefined;
    const amRoom = roomForAms(queue);
    const hopeful = queue.askers.filter(({ asks }) => asks.some((ask) => this.mayMatter(ask, queue, amRoom)));
    for (const account of appsInOrder(queue, hopeful)) {
      const assignment = this.toApp(account);
      if (assignment) return assignment;
    }
    return undefined;
  }

  /** The first ask that accepts the node has the app's only chance at it, whether or not it fits. */
  toApp(account: AppAccount): Assignment {
    for (const ask of account.asks) {
      const locality = this.isValid(ask, account.queue) ? this.offerTo(ask) : undefined;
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
    if (!ask.account || !this.isValid(ask, ask.account.queue)) {
      this.state.cluster.drop(hold);
      return false;
    }
    const locality = fits(ask.size, this.node.free) ? this.offerTo(ask) : undefined;
    if (locality) this.allocate(ask, locality, hold);
    return true;
  }

  /** Spares a full node the sorting of apps that could neither use it, reserve it, nor count it as a miss. */
  private mayMatter(ask: Ask, leaf: Queue, amRoom: Resource): boolean {
    const { size } = ask;
    if (ask.am && !fits(size, amRoom)) return false;
    return size.memory <= this.node.freeMemory || ask.places.size > 0 || this.isLarge(size, leaf);
  }

  private isValid(ask: Ask, leaf: Queue): boolean {
    const { node } = this;
    if (!ask.localityOn(node) || !fits(ask.size, node.partition.bound(node.size))) return false;
    for (let queue: Queue | undefined = leaf; queue; queue = queue.parent) {
      if (hasOwnMax(queue) && !fits(plus(queue.used, ask.size), queue.max)) return false;
    }
    return !ask.am || fits(ask.size, roomForAms(leaf));
  }

  private offerTo(ask: Ask): Locality | undefined {
    const { scheduler } = this.state.cluster;
    const delays = Math.min(scheduler.fair.nodeLocalityThreshold, scheduler.fair.rackLocalityThreshold) >= 0;
    this.restless ||= delays && ask.places.size > 0 && ask.reach !== "any";
    return offer(ask, this.node, scheduler);
  }

  private allocate(ask: Ask, locality: Locality, hold?: Hold): Resource {
    const { size } = this.state.cluster.allocate(ask, this.node, { hold, locality });
    this.state.earmarks.reduce(this.node, ask.attempt, size);
    return size;
  }

  private isLarge(size: Resource, leaf: Queue): boolean {
    const { increment, fair } = this.state.cluster.scheduler;
    if (leaf.spec.order !== "drf") return size.memory >= increment.memory * fair.reservationThresholdMultiple;
    return !measureIn(leaf).exceeds(times(increment, fair.reservationThresholdMultiple), size);
  }

  private mayReserve(ask: Ask, account: AppAccount, locality: Locality): boolean {
    const { cluster, starvation, earmarks } = this.state;
    const { node } = this;
    if (node.holds.length > 0 || !this.isLarge(ask.size, account.queue)) return false;
    const isUnder = (held: number, nodes: number) =>
      held < Math.ceil(Math.fround(nodes * Math.fround(cluster.scheduler.fair.reservableNodes)));
    if (locality === "any" && !isUnder(account.held.count, node.partition.nodes.size)) return false;
    if (locality === "rack") {
      const rack = [...node.partition.nodes].filter((other) => other.rack === node.rack);
      const held = rack.filter(({ holds }) => holds[0]?.ask.app === ask.app);
      if (!isUnder(held.length, rack.length)) return false;
    }
    return !earmarks.on(node)?.has(ask.attempt) && starvation.isStarved(account);
  }
}
