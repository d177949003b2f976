import type { Resource } from "../../../../shared/protocol/resource.ts";
import type { Account } from "../../ledger/account.ts";
import { Hold } from "../../ledger/hold.ts";
import { fits } from "../../ledger/tally.ts";
import { appLimitOn, exceedsMax, hasOwnMax, queueAtMax } from "../../limits.ts";
import type { AppAccount, Ask, Cluster, Node, Partition, Queue } from "../../policy.ts";
import { blocksAsk } from "./allocator.ts";
import { Asker, withinGuarantee } from "./asker.ts";
import type { Claims } from "./claims.ts";
import { Donors } from "./donors.ts";
import { asksInOrder } from "./order.ts";
import { mayClaim, queueAtMaxLater, roomLater, roomNow } from "./room.ts";
import { markTake, type Solution, search } from "./search.ts";
import { aboveGuarantee, contested, standing, taskless } from "./standing.ts";
import type { Step } from "./step.ts";

/** Asks that any node will do for, and that have one size, can share a search. */
function shapeOf(ask: Ask): string | Ask {
  return ask.relaxed && ask.attempt.blacklist.size === 0 ? `${ask.size.memory}/${ask.size.vcores}` : ask;
}

/** Runs the allocator forward on the books, notes what it needs to preempt, and then undoes it all. */
export class Round {
  readonly #cluster: Cluster;
  readonly #partition: Partition;
  readonly #claims: Claims;
  readonly #donors: Donors;
  readonly #steps: Step[] = [];
  readonly #pencilled: Hold[] = [];
  /** Nodes with warned containers, whose room may be more than their claims need. It only grows. */
  readonly #shedding: Node[];
  #allNodes: Node[] | undefined;
  /** By shape: how far along each list no node has room. */
  readonly #searched = { now: new Map<string | Ask, number>(), later: new Map<string | Ask, number>() };
  /** The lowest standing at which a search failed, for each kind of asker. A higher one would fare no better. */
  readonly #failures = new Map<string, number>();
  readonly #hasDonor = new Map<Queue, boolean>();
  /** What apps have claimed so far in this round. */
  readonly #repaid = new Map<AppAccount, number>();

  constructor(cluster: Cluster, partition: Partition, claims: Claims) {
    this.#cluster = cluster;
    this.#partition = partition;
    this.#claims = claims;
    this.#donors = new Donors(cluster);
    this.#shedding = claims.sheddingNodes().filter((node) => node.partition === partition);
  }

  plan(): Step[] {
    const { root } = this.#partition;
    const cluster = this.#cluster;
    for (const ask of asksInOrder(root, cluster, (queue) => queue.spec.leaf && !this.#couldTake(queue)))
      this.#serve(ask);
    this.#handBackNeedless();
    if (this.#shedding.length > 0) for (const ask of asksInOrder(root, cluster, () => false)) this.#ride(ask);
    for (const hold of this.#pencilled.reverse()) cluster.draft.erase(hold);
    for (const take of this.#steps.flatMap(({ takes }) => takes)) markTake(cluster, take, false);
    return this.#steps;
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

  #serve(ask: Ask): void {
    const { account, size } = ask;
    if (!account || this.#refusedByOwnLimit(account, size)) return;
    const owed = account.warned.count > 0 || this.#claims.owedTo(ask.app) > (this.#repaid.get(account) ?? 0);
    const asker = new Asker(ask, account, owed, this.#cluster);

    const free = queueAtMax(account.queue, size) ? undefined : this.#nodeWithRoom(ask, "now");
    if (free) {
      // Another ask's wait gives way rather than have this one kill.
      const behindWait = free.holds.some(
        (hold) => hold.kind === "wait" && blocksAsk(hold.ask, ask, this.#cluster),
      );
      const couldKill = behindWait && !this.#donors.candidates(asker).next().done;
      if (couldKill) this.#claim(asker, { node: free, takes: [] });
      else this.#pencil(ask, free);
      return;
    }
    const shedding = queueAtMaxLater(account.queue, size) ? undefined : this.#nodeWithRoom(ask, "later");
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
    const node = this.#nodeWithRoom(ask, "later");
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

  #nodeWithRoom(ask: Ask, when: "now" | "later"): Node | undefined {
    const nodes = when === "later" ? this.#shedding : this.#nodesFor(ask);
    const room = when === "later" ? roomLater : roomNow;
    const shape = shapeOf(ask);
    let index = this.#searched[when].get(shape) ?? 0;
    let node = nodes[index];
    while (node && !(fits(ask.size, room(node)) && this.#cluster.responsive(node) && mayClaim(ask, node))) {
      node = nodes[++index];
    }
    this.#searched[when].set(shape, index);
    return node;
  }

  #nodesFor({ relaxed, places }: Ask): Node[] {
    this.#allNodes ??= [...this.#partition.nodes];
    if (relaxed || [...places].some(([name, row]) => row.relaxed && !this.#cluster.node(name)))
      return this.#allNodes;
    const hosts = [...places.keys()].flatMap((name) => this.#cluster.node(name) ?? []);
    return hosts.filter(({ partition }) => partition === this.#partition);
  }

  #search(asker: Asker): Solution | undefined {
    const { ask, account } = asker;
    const shape = shapeOf(ask);
    const afresh = () => search(asker, this.#nodeWithRoom(ask, "now"), this.#donors, this.#cluster);
    if (typeof shape !== "string") return afresh();
    const rivalsInLeaf = account.queue.apps.length > 1 && contested(account.queue, this.#cluster);
    const branch: Account = rivalsInLeaf ? account : account.queue;
    const family = rivalsInLeaf
      ? [account.queue.path, ask.app.user, ask.app.priority]
      : account.queue.parent?.path;
    const rights = [
      ask.am,
      asker.owed,
      asker.balances,
      asker.shareIsDue,
      asker.within(branch),
      asker.destitute(branch),
    ];
    const kind = `${family} ${shape} ${rights}`;
    if (standing(branch) >= (this.#failures.get(kind) ?? Infinity)) return undefined;
    const solution = afresh();
    if (!solution) this.#failures.set(kind, standing(branch));
    return solution;
  }

  #pencil(ask: Ask, node: Node): void {
    const hold = new Hold("claim", ask, node, this.#cluster.now());
    this.#cluster.draft.pencil(hold);
    this.#pencilled.push(hold);
  }

  #claim({ ask, account }: Asker, { node, takes }: Solution): void {
    const portable = takes.length === 1 && ask.relaxed && !queueAtMaxLater(account.queue, ask.size);
    for (const take of takes) {
      markTake(this.#cluster, take, true);
      this.#shedding.push(take.victim.node, ...take.withIt.map((task) => task.node));
    }
    this.#pencil(ask, node);
    this.#repaid.set(account, (this.#repaid.get(account) ?? 0) + 1);
    this.#steps.push({ ask, node, firm: true, portable, takes });
  }

  /** A later claim's large victim can leave room enough for an earlier claim too. An AM may act on a notice at once. */
  #handBackNeedless(): void {
    const takenAms = new Set(
      this.#steps.flatMap(({ takes }) => takes.flatMap(({ victim }) => (victim.am ? victim.app : []))),
    );
    for (const step of this.#steps.toReversed()) {
      step.takes = step.takes.filter((take) => {
        const { app, node, account, size } = take.victim;
        if (takenAms.has(app) || !fits(size, roomLater(node)) || queueAtMaxLater(account.queue, size))
          return true;
        markTake(this.#cluster, take, false);
        return false;
      });
    }
  }

  #explain({ ask, account: { queue }, shareIsDue }: Asker): void {
    const reason = !withinGuarantee(queue, ask.size) ? "at-guarantee" : shareIsDue ? "no-victims" : "timeout";
    this.#cluster.explain(ask.app, { reason, queue });
  }
}
