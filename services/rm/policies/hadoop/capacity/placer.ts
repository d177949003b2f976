/** The last step of a capacity heartbeat: one ask meets one node, and gets a container or a reservation. */

import { type Resource, smaller } from "../../../../../shared/protocol/resource.ts";
import { charged } from "../../../ledger/account.ts";
import { noteGrant } from "../../../locality.ts";
import type { Ask, Cluster, Container, Hold, Locality, Node, Queue } from "../../../policy.ts";
import { measureOf, whole } from "../books.ts";
import { type Measure, minus, plus, sumOf } from "../measure.ts";
import type { Killables } from "./killables.ts";

/** `refused` was decided on and then failed the last check, which ends the heartbeat all the same. */
export type Placement = Locality | "reserved" | "refused";

export interface Offer {
  readonly node: Node;
  readonly leaf: Queue;
  readonly locality: Locality;
  /** How much the app must give up of its own reservations to stay within its limits. */
  readonly overLimit: Resource;
}

export class Placer {
  /** Rises when waiting has earned an ask another reservation. */
  version = 0;
  /** Unlabelled containers on labelled nodes. */
  readonly borrowed = new WeakSet<Container>();
  private readonly cluster: Cluster;
  private readonly killables: Killables;
  /** Heartbeats that found one of the ask's reservations still waiting, since its reservations last changed. */
  private readonly waits = new Map<Ask, number>();

  constructor(cluster: Cluster, killables: Killables) {
    this.cluster = cluster;
    this.killables = killables;
  }

  /** A reserved node serves nobody else, however much of it is free, and no limit is checked again. */
  serveReservation(hold: Hold): void {
    const { ask, node } = hold;
    if (!ask.account) {
      this.drop(hold);
      return;
    }
    if (!ask.localityOn(node)) return;
    const leaf = ask.account.queue;
    const victims = this.victimsFor(ask, node, leaf, measureOf(node.partition));
    if (victims) this.allocate(ask, node, victims, { hold });
    else {
      const wanted = this.wantsMore(ask, leaf);
      this.waits.set(ask, (this.waits.get(ask) ?? 0) + 1);
      if (!wanted && this.wantsMore(ask, leaf)) this.version++;
    }
  }

  place(ask: Ask, { node, leaf, locality, overLimit }: Offer, measure: Measure): Placement | undefined {
    if (!measure.fits(ask.size, node.size)) return undefined;
    const { continueLooking } = this.cluster.scheduler.capacity;
    const mustSwap = !this.wantsMore(ask, leaf) || (continueLooking && measure.anyPositive(overLimit));
    const victims = this.victimsFor(ask, node, leaf, measure);
    if (!victims) return mustSwap ? undefined : this.reserve(ask, node, leaf, locality, measure);
    const hold = mustSwap && measure.fits(overLimit, ask.size) ? ask.holds[0] : undefined;
    if (mustSwap && !hold) return undefined;
    const freed = sumOf(hold ? [...victims, ask] : victims, ({ size }) => size);
    if (!withinMaxima(leaf, node, minus(ask.size, freed), measure)) return "refused";
    this.allocate(ask, node, victims, { hold, locality });
    return locality;
  }

  /** An ask that has waited long enough reserves more nodes than it needs containers. */
  wantsMore(ask: Ask, leaf: Queue): boolean {
    if (ask.count > ask.held) return true;
    const { minAllocation, maxAllocation } = this.cluster.scheduler;
    const configured = smaller(maxAllocation, leaf.spec.maxAllocation);
    const largest = measureOf(leaf.partition).against(
      configured.memory === Infinity ? this.cluster.largestNode : configured,
    );
    const nodeFactor = Math.min(largest.share(ask.size), largest.share(minus(largest.total, minAllocation)));
    const starvation = Math.trunc(((this.waits.get(ask) ?? 0) / ask.held) * (1 - nodeFactor));
    return ask.count + starvation > ask.held;
  }

  drop(hold: Hold): void {
    this.cluster.drop(hold);
    this.forget(hold.ask);
  }

  forget(ask: Ask): void {
    this.waits.delete(ask);
  }

  /** Empty if the ask fits as it is. Only a queue under its guarantee may kill. */
  private victimsFor(ask: Ask, node: Node, leaf: Queue, measure: Measure): Container[] | undefined {
    if (measure.fits(ask.size, node.free)) return [];
    if (this.killables.containers.size === 0 || !measure.exceeds(whole(leaf.guarantee), charged(leaf)))
      return undefined;
    return this.killables.toMakeRoom(ask, node, measure);
  }

  private reserve(ask: Ask, node: Node, leaf: Queue, locality: Locality, measure: Measure): Placement {
    if (!withinMaxima(leaf, node, ask.size, measure)) return "refused";
    this.cluster.hold("reservation", ask, node);
    this.forget(ask);
    noteGrant(ask, locality, this.cluster.scheduler);
    return "reserved";
  }

  private allocate(
    ask: Ask,
    node: Node,
    victims: Container[],
    how: Parameters<Cluster["allocate"]>[2],
  ): void {
    for (const victim of victims) this.cluster.kill(victim);
    const container = this.cluster.allocate(ask, node, how);
    if (ask.label !== node.partition.label) this.borrowed.add(container);
    if (how?.hold) this.forget(ask);
    if (this.killables.containers.size > 0) this.enforceMaxima(container.account.queue);
  }

  /** Killable containers were left out of their parents' use, so the grant may have overfilled one. */
  private enforceMaxima(leaf: Queue): void {
    const measure = measureOf(leaf.partition);
    for (let queue = leaf.parent; queue; queue = queue.parent) {
      for (const container of this.killables.containers) {
        if (!measure.exceeds(charged(queue), whole(queue.max))) break;
        const { path, partition } = container.account.queue;
        if (partition === leaf.partition && path.startsWith(`${queue.path}.`)) this.cluster.kill(container);
      }
    }
  }
}

/** Maxima do not bind a borrower on a labelled node. */
function withinMaxima(leaf: Queue, node: Node, added: Resource, measure: Measure): boolean {
  if (leaf.partition !== node.partition) return true;
  for (let queue: Queue | undefined = leaf; queue; queue = queue.parent) {
    if (!measure.fits(plus(charged(queue), added), whole(queue.max))) return false;
  }
  return true;
}
