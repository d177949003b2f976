import { NOTHING, type Resource, smaller } from "../../../../shared/protocol/resource.ts";
import { Hold } from "../../ledger/hold.ts";
import { fits } from "../../ledger/tally.ts";
import { appLimitOn, exceedsMax, hasOwnMax, queueAtMax } from "../../limits.ts";
import type { App, AppAccount, Ask, Cluster, Node, Partition, Queue } from "../../policy.ts";
import { Asker, withinGuarantee } from "./asker.ts";
import type { Claims } from "./claims.ts";
import { Donors } from "./donors.ts";
import { Failures } from "./failures.ts";
import { crowdOut, isBlocked } from "./gathering.ts";
import { NamedHosts } from "./named-hosts.ts";
import type { Order } from "./order.ts";
import { queueAtMaxLater, roomLater, roomNow } from "./room.ts";
import { Search, type Solution } from "./search.ts";
import { Sites } from "./sites.ts";
import { aboveGuarantee, contested, standingOnMinimum, taskless } from "./standing.ts";
import type { Step } from "./step.ts";
import { markTake } from "./taking.ts";
import { Vacancies } from "./vacancies.ts";

const roomLeftOver = (node: Node) => (node.warned.count > 0 ? roomLater(node) : NOTHING);

/** Runs the allocator forward on the books, notes what it needs to preempt, and then undoes it all. */
export class Round {
  readonly #cluster: Cluster;
  readonly #partition: Partition;
  readonly #claims: Claims;
  readonly #order: Order;
  readonly #donors: Donors;
  readonly #sites: Sites;
  readonly #hosts: NamedHosts;
  readonly #steps: Step[] = [];
  readonly #pencilled: Hold[] = [];
  readonly #free: Vacancies;
  /** Nodes with warned containers, whose room may be more than their claims need. */
  readonly #leftovers: Vacancies;
  /** Less room than this could neither serve an ask nor spare a victim. */
  readonly #leastUseful: Resource;
  readonly #failures: Failures;
  readonly #hasDonor = new Map<Queue, boolean>();
  /** What apps have claimed so far in this round. */
  readonly #repaid = new Map<AppAccount, number>();

  constructor(cluster: Cluster, partition: Partition, claims: Claims, order: Order) {
    this.#cluster = cluster;
    this.#partition = partition;
    this.#claims = claims;
    this.#order = order;
    this.#donors = new Donors(cluster, partition.root);
    this.#sites = new Sites(this.#donors);
    this.#hosts = new NamedHosts(cluster);
    this.#failures = new Failures(cluster);
    this.#leastUseful = smaller(cluster.scheduler.minAllocation, partition.smallest);
    const shedding = claims.sheddingNodes().filter((node) => node.partition === partition);
    const roomy = [...partition.nodes].filter((node) => fits(cluster.scheduler.minAllocation, roomNow(node)));
    this.#free = new Vacancies(cluster, roomy, roomNow);
    this.#leftovers = new Vacancies(cluster, shedding, roomLeftOver);
  }

  plan(): Step[] {
    const cluster = this.#cluster;
    this.#serveAsks();
    if (!this.#leftovers.empty) {
      this.#handBackNeedless();
      this.#offerLeftovers();
    }
    for (const hold of this.#pencilled.reverse()) cluster.draft.erase(hold);
    for (const { takes } of this.#steps) for (const take of takes) markTake(cluster, take, false);
    return this.#steps;
  }

  #serveAsks(): void {
    const mayTake = (queue: Queue) => !queue.spec.leaf || this.#couldTake(queue);
    // A leaf that comes within its guarantee only by this round's takes waits for the next.
    const takers = new Set<Queue>();
    for (const queue of this.#partition.queues.values()) {
      if (queue.pending.count > queue.held.count && mayTake(queue)) takers.add(queue);
    }
    const turns = this.#order.turns(this.#partition, (queue) => !takers.has(queue) || !mayTake(queue));
    for (let ask = turns.next(); ask; ask = turns.next()) this.#serve(ask);
  }

  #offerLeftovers(): void {
    const turns = this.#order.turns(this.#partition, () => false);
    for (let ask = turns.next(); ask; ask = turns.next()) this.#ride(ask);
  }

  /** A quick test that spares most leaves any search. */
  #couldTake(leaf: Queue): boolean {
    const { scheduler, preemption } = this.#cluster;
    if (leaf.apps.length > 1 && contested(leaf, this.#cluster)) return true;
    for (let branch = leaf; branch.parent; branch = branch.parent) {
      const entitled =
        preemption.balanceAfterMs < Infinity ||
        taskless(branch) ||
        withinGuarantee(branch, scheduler.minAllocation);
      if (entitled && this.#anyChildGives(branch.parent)) return true;
    }
    return false;
  }

  #anyChildGives(parent: Queue): boolean {
    const gives =
      this.#hasDonor.get(parent) ??
      parent.children.some((child) => child.warned.count > 0 || aboveGuarantee(child));
    this.#hasDonor.set(parent, gives);
    return gives;
  }

  /** Whether the ask is to have free room that the node's heartbeat would not give it. */
  #mustClaim(asker: Asker, { holds }: Node): boolean {
    if (holds.length === 0) return false;
    const owners = holds.filter(({ kind }) => kind === "wait").map(({ ask }) => ask);
    // Another ask's wait gives way rather than have this one kill.
    return isBlocked(asker.ask, owners, this.#cluster)
      ? this.#donors.some(asker, this.#partition.root, () => true)
      : crowdOut(owners, asker.account.queue, this.#cluster);
  }

  #serve(ask: Ask): void {
    const { account, size } = ask;
    if (!account || this.#refusedByOwnLimit(account, size)) return;
    const owed = account.warned.count > 0 || this.#claims.owedTo(ask.app) > (this.#repaid.get(account) ?? 0);
    const asker = new Asker(ask, account, owed, this.#cluster);

    const free = queueAtMax(account.queue, size) ? undefined : this.#free.firstFor(ask);
    if (free) {
      if (this.#mustClaim(asker, free)) this.#claim(asker, { node: free, takes: [] });
      else this.#pencil(ask, free);
      return;
    }
    const shedding = queueAtMaxLater(account.queue, size) ? undefined : this.#leftovers.firstFor(ask);
    const deserved =
      shedding && [...shedding.containers].every((one) => !one.notice || asker.deserves(one.account));
    // Balance alone is no reason to keep another's notice alive, or to take more while there are leftovers.
    if (shedding && !deserved && asker.balances) {
      this.#ride(ask);
      return;
    }
    const solution = deserved ? { node: shedding, takes: [] } : this.#search(asker);
    if (solution) this.#claim(asker, solution);
    else this.#explain(asker);
  }

  /** Leftovers go to whoever is next, but such a claim keeps no notice alive. */
  #ride(ask: Ask): void {
    const { account, size } = ask;
    if (!account || this.#refusedByOwnLimit(account, size) || queueAtMaxLater(account.queue, size)) return;
    const node = this.#leftovers.firstFor(ask);
    if (!node) return;
    this.#pencil(ask, node);
    this.#steps.push({ ask, node, firm: false, portable: false, takes: [] });
  }

  /** Where users and apps can take from each other, the leaf's maximum is an ancestor's like any other. */
  #refusedByOwnLimit(account: AppAccount, { memory, vcores }: Resource): boolean {
    const { queue } = account;
    if (appLimitOn(account, this.#cluster)) return true;
    return hasOwnMax(queue) && exceedsMax(queue, memory, vcores) && !contested(queue, this.#cluster);
  }

  #search(asker: Asker): Solution | undefined {
    const scope = this.#failures.scopeFor(asker);
    if (!scope) return undefined;
    const solution = new Search(asker, this.#donors, this.#sites, this.#cluster).run(
      this.#hosts,
      scope,
      this.#free.firstFor(asker.ask),
    );
    if (!solution) this.#failures.add(asker);
    return solution;
  }

  #pencil(ask: Ask, node: Node): void {
    const hold = new Hold("claim", ask, node, this.#cluster.now());
    this.#cluster.draft.pencil(hold);
    this.#pencilled.push(hold);
    this.#sites.refresh(node);
    if (ask.account) this.#donors.reorder(ask.account);
  }

  #claim({ ask, account }: Asker, { node, takes }: Solution): void {
    const portable = takes.length === 1 && ask.relaxed && !queueAtMaxLater(account.queue, ask.size);
    for (const [index, take] of takes.entries()) {
      const donor = take.victim.account;
      markTake(this.#cluster, take, true);
      if (donor !== takes[index + 1]?.victim.account) this.#donors.reorder(donor);
    }
    this.#pencil(ask, node);
    this.#noteLeftovers(node);
    for (const { victim, withIt } of takes) {
      this.#gainRoom(victim.node, node);
      for (const task of withIt) this.#gainRoom(task.node, node);
    }
    this.#repaid.set(account, (this.#repaid.get(account) ?? 0) + 1);
    this.#steps.push({ ask, node, firm: true, portable, takes });
  }

  /** The claimed node is seen to once, for all its victims. */
  #gainRoom(node: Node, claimed: Node): void {
    if (node === claimed) return;
    this.#sites.refresh(node);
    this.#noteLeftovers(node);
  }

  #noteLeftovers(node: Node): void {
    if (fits(this.#leastUseful, roomLeftOver(node))) this.#leftovers.add(node);
  }

  /** A later claim's large victim can leave room enough for an earlier claim too. An AM may act on a notice at once. */
  #handBackNeedless(): void {
    const losingAms = new Set<App>();
    for (const { takes } of this.#steps)
      for (const { victim } of takes) if (victim.am) losingAms.add(victim.app);
    for (const step of this.#steps.toReversed()) {
      for (const take of step.takes) {
        const { app, node, account, size } = take.victim;
        if (!fits(size, roomLater(node)) || losingAms.has(app) || queueAtMaxLater(account.queue, size))
          continue;
        markTake(this.#cluster, take, false);
        step.takes = step.takes.filter((other) => other !== take);
      }
    }
  }

  #explain(asker: Asker): void {
    const {
      ask,
      account: { queue },
    } = asker;
    const mayTake = asker.withinThreshold(queue) || standingOnMinimum(queue, ask.size) <= 1;
    const reason = !mayTake ? "at-guarantee" : asker.within(queue) ? "no-victims" : "timeout";
    this.#cluster.explain(ask.app, { reason, queue });
  }
}
