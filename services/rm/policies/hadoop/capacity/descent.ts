/** One walk from the root queue down to the first ask that can use a node. */

import { NOTHING, type Resource } from "../../../../../shared/protocol/resource.ts";
import { charged, type User } from "../../../ledger/account.ts";
import { isPenalized } from "../../../limits.ts";
import { offer } from "../../../locality.ts";
import type { AppAccount, Ask, Cluster, Node, Queue } from "../../../policy.ts";
import { exceededUserLimit } from "../../../user-limit.ts";
import { measureOf, whole } from "../books.ts";
import { type Measure, minus, plus } from "../measure.ts";
import type { ChildViews } from "../views.ts";
import type { AmLimits } from "./am-limits.ts";
import type { Killables } from "./killables.ts";
import type { Lending } from "./lending.ts";
import type { AppOrder } from "./order.ts";
import type { Placement, Placer } from "./placer.ts";
import { awaitsOnlyRacks } from "./strict-racks.ts";

export interface Allocator {
  readonly cluster: Cluster;
  readonly placer: Placer;
  readonly killables: Killables;
  readonly lending: Lending;
  readonly amLimits: AmLimits;
  readonly children: ChildViews;
  readonly order: AppOrder;
}

/** A queue whose next ask is too large for its headroom keeps that headroom from later siblings (YARN-4280). */
interface Withheld {
  readonly headroom: Resource;
}

type Result = Placement | Withheld | undefined;

export class Descent {
  /** Whether the same walk might end otherwise next time, with nothing changed in the ledger. */
  restless = false;
  /** False if only the queues' and users' limits ended it, so that it would end the same on any node. */
  dependsOnNode = false;
  private readonly allocator: Allocator;
  private readonly node: Node;
  private readonly measure: Measure;

  constructor(allocator: Allocator, node: Node) {
    this.allocator = allocator;
    this.node = node;
    this.measure = measureOf(node.partition);
  }

  placeOne(): Placement | undefined {
    const { root, total } = this.node.partition;
    const borrowers = this.allocator.lending.borrowersFor(this.node);
    const result = this.concerns(root) ? this.visit(root, total) : this.passOver();
    if (typeof result === "string") return result;
    return borrowers && this.concerns(borrowers) ? this.lend(borrowers) : undefined;
  }

  /** False only if no ask of the queue would take the node, or count it towards borrowing. */
  private concerns(queue: Queue): boolean {
    if (!queue.bound?.count) return true;
    if (awaitsOnlyRacks(queue, this.allocator.cluster)) return false;
    if (queue.reaches(this.node) || this.allocator.lending.countsFor(queue)) return true;
    this.dependsOnNode = true;
    return false;
  }

  /** All that the walk would do is to tell each leaf its limit. */
  private passOver(): undefined {
    this.allocator.amLimits.noteOfferToAll(this.node.partition);
  }

  private visit(queue: Queue, allowed: Resource): Result {
    const limit = this.measure.min(whole(queue.max), allowed);
    return queue.spec.leaf ? this.visitLeaf(queue, limit) : this.visitParent(queue, limit);
  }

  private visitParent(parent: Queue, limit: Resource): Result {
    const used = minus(charged(parent), this.allocator.killables.of(parent));
    if (this.isFull(used, limit, parent.held)) return undefined;
    const { minAllocation } = this.allocator.cluster.scheduler;
    let withheld: Resource | undefined;
    for (const { item: child } of this.allocator.children.of(parent).entries) {
      const spare = minus(minus(limit, used), withheld ?? NOTHING);
      const result = this.visit(child, roundDown(plus(spare, charged(child)), minAllocation));
      if (typeof result === "string") return result;
      if (result) withheld = plus(withheld ?? NOTHING, this.measure.max(result.headroom, NOTHING));
    }
    return withheld && { headroom: withheld };
  }

  private visitLeaf(leaf: Queue, limit: Resource): Result {
    if (this.isPenalized(leaf)) return undefined;
    const { amLimits, order } = this.allocator;
    const used = charged(leaf);
    const headroom = minus(limit, used);
    const underLimit = this.measure.exceeds(limit, used);
    if (underLimit) amLimits.noteOffer(leaf, limit);
    else if (leaf.held.count === 0) return undefined;
    if (leaf.userLimit?.holdsBackAll) return undefined;
    const overlooks = this.mayOverlookBound(leaf, headroom);
    this.dependsOnNode ||= overlooks;
    if (overlooks && !leaf.reaches(this.node)) return undefined;
    const userLimits = new Map<User, Resource | undefined>();
    // In a full leaf, the first app with no reservation to give up ends the search, even if it wants nothing.
    for (const account of underLimit ? order.askers(leaf) : order.all(leaf)) {
      if (!underLimit && this.isFull(used, limit, account.held)) return undefined;
      if (account.asks.length === 0 || (overlooks && !account.reaches(this.node))) continue;
      const asks = overlooks ? account.asksFor(this.node) : account.asks;
      const overUserLimit = this.overUserLimit(account, userLimits);
      const result = overUserLimit && this.visitApp(account, asks, headroom, overUserLimit);
      if (result) return result;
      if (!overUserLimit && this.isLastHeldBack(account.parent)) return undefined;
    }
    return undefined;
  }

  /** For a user who is over the limit. Another of their apps may yet be excused by its reservations. */
  private isLastHeldBack(user: User): boolean {
    if (user.held.count > 0) return false;
    const limit = user.parent.userLimit;
    limit?.holdBack(user);
    return limit?.holdsBackAll ?? false;
  }

  /** An ask that is bound elsewhere still withholds headroom that is too small for it, and counts towards borrowing. */
  private mayOverlookBound(leaf: Queue, headroom: Resource): boolean {
    const { bound } = leaf;
    return (
      bound !== undefined &&
      !this.allocator.lending.countsFor(leaf) &&
      this.measure.fits(bound.largest, headroom)
    );
  }

  private visitApp(
    account: AppAccount,
    asks: readonly Ask[],
    headroom: Resource,
    overUserLimit: Resource,
  ): Result {
    const { cluster, placer, lending } = this.allocator;
    const { measure } = this;
    const { continueLooking } = cluster.scheduler.capacity;
    this.dependsOnNode = true;
    for (const ask of asks) {
      if (!continueLooking && !placer.wantsMore(ask, account.queue)) continue;
      if (!measure.fits(ask.size, continueLooking ? plus(headroom, account.held) : headroom))
        return { headroom };
      const overLimit = measure.max(minus(ask.size, headroom), overUserLimit);
      if (lending.noteOffer(ask)) this.restless = true;
      const result = this.tryAsk(ask, account.queue, overLimit);
      if (result !== "next-ask") return result;
    }
    return undefined;
  }

  /** An ask that declines the node for a while takes the app's later asks with it. */
  private tryAsk(ask: Ask, leaf: Queue, overLimit: Resource): Placement | "next-ask" | undefined {
    const { cluster, placer, lending } = this.allocator;
    const { node } = this;
    if (!ask.localityOn(node)) return "next-ask";
    const locality = offer(ask, node, cluster.scheduler);
    if (!locality && !ask.relaxed) {
      // Hadoop takes this miss back, so an ask for a rack and nothing else never outlasts the delay.
      ask.misses--;
      return "next-ask";
    }
    if (!locality) {
      this.restless = true;
      return undefined;
    }
    const placement = placer.place(ask, { node, leaf, locality, overLimit }, this.measure);
    if (placement) lending.notePlacement(ask, node);
    else if (ask.places.size > 0) this.restless = true;
    return placement;
  }

  /** A shared partition's idle room goes to unlabelled asks that have looked elsewhere for long enough. */
  private lend(queue: Queue): Placement | undefined {
    if (this.isPenalized(queue)) return undefined;
    this.dependsOnNode = true;
    for (const { item: child } of this.allocator.children.of(queue).entries) {
      const placement = this.concerns(child) ? this.lend(child) : undefined;
      if (placement) return placement;
    }
    const { order, lending } = this.allocator;
    for (const { asks } of order.askers(queue)) {
      for (const ask of asks) {
        if (lending.noteOffer(ask)) this.restless = true;
        const result = lending.mayBorrow(ask) ? this.tryAsk(ask, queue, NOTHING) : undefined;
        if (!result) break;
        if (result !== "next-ask") return result;
      }
    }
    return undefined;
  }

  private isPenalized(queue: Queue): boolean {
    const penalized = isPenalized(queue, this.allocator.cluster);
    this.restless ||= penalized;
    return penalized;
  }

  /** Under continue-looking, reservations that could be given up do not count. */
  private isFull(used: Resource, limit: Resource, reserved: Resource): boolean {
    const { continueLooking } = this.allocator.cluster.scheduler.capacity;
    return !this.measure.exceeds(
      limit,
      continueLooking && reserved.memory > 0 ? minus(used, reserved) : used,
    );
  }

  /** By how much the app's reservations put its user over the limit; undefined if it is over without them. */
  private overUserLimit({ parent: user, held }: AppAccount, limits: Map<User, Resource | undefined>) {
    const { scheduler } = this.allocator.cluster;
    if (!limits.has(user)) limits.set(user, exceededUserLimit(user, scheduler));
    const limit = limits.get(user);
    if (!limit) return NOTHING;
    const excused =
      scheduler.capacity.continueLooking && !this.measure.exceeds(minus(charged(user), held), limit);
    return excused ? minus(charged(user), limit) : undefined;
  }
}

function roundDown({ memory, vcores }: Resource, step: Resource): Resource {
  return {
    memory: memory - (memory % (step.memory || 1)),
    vcores: Number.isFinite(vcores) ? vcores - (vcores % (step.vcores || 1)) : vcores,
  };
}
