/** The list of candidates: tasks before AMs, then the reverse of the serving order, then the least work lost. */
import { type Account, AppAccount, Queue, User } from "../../ledger/account.ts";
import { insertSorted } from "../../ledger/lists.ts";
import type { Cluster, Container } from "../../policy.ts";
import type { Asker } from "./asker.ts";
import { Rank } from "./order.ts";
import { branches, sharesOut } from "./standing.ts";

function childrenOf(account: Account): readonly Account[] {
  if (account instanceof User) return [...account.apps];
  if (!(account instanceof Queue)) return [];
  return account.spec.leaf ? [...account.users.values()] : account.children;
}

/** Serves one round, during which no container starts or ends. */
export class Donors {
  readonly #cluster: Cluster;
  readonly #now: number;
  /** Each app's tasks, dearest first, so that taken ones come off the end. */
  readonly #tasks = new Map<AppAccount, Container[]>();
  /** Each account's children, in the order of the list. */
  readonly #ranks = new Map<Account, Rank<Account>[]>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.#now = cluster.now();
  }

  *candidates(asker: Asker): Generator<Container> {
    const { root } = asker.account.queue.partition;
    const apps: AppAccount[] = [];
    for (const donor of this.#appsBelow(root, asker)) {
      if (!asker.mayApproach(donor)) continue;
      apps.push(donor);
      yield* this.#tasksOf(donor);
    }
    for (const { app } of apps) {
      const am = app.attempt?.amContainer;
      if (am && !am.notice && am.node.partition === root.partition) yield am;
    }
  }

  /** Leaves out the branches that the asker could take nothing from. */
  *#appsBelow(account: Account, asker: Asker | undefined): Generator<AppAccount> {
    if (account instanceof AppAccount) return yield account;
    let own: Account | undefined = asker?.account;
    while (own && own.parent !== account) own = own.parent;
    const ranks = this.#ranksBelow(account);
    for (let index = 0, rank = ranks[0]; rank; rank = ranks[index]) {
      // A take lowers its donor, which finds its new place only when its old one comes up.
      if (rank.update()) {
        ranks.splice(index, 1);
        insertSorted(ranks, rank, this.#compareSiblings, index);
        continue;
      }
      index++;
      const child = rank.account;
      if (child.used.count === child.warned.count) continue;
      if (child === own) yield* this.#appsBelow(child, asker);
      else if (!own || !(child instanceof Queue) || asker?.couldTakeFrom(own, child))
        yield* this.#appsBelow(child, undefined);
    }
  }

  #ranksBelow(account: Account): Rank<Account>[] {
    const ranks =
      this.#ranks.get(account) ??
      childrenOf(account)
        .flatMap((child, index) => (child.used.count > 0 ? new Rank(child, index) : []))
        .sort(this.#compareSiblings);
    this.#ranks.set(account, ranks);
    return ranks;
  }

  readonly #compareSiblings = (a: Rank<Account>, b: Rank<Account>): number => {
    const [first, second] = [a.account, b.account];
    if (!(first instanceof AppAccount && second instanceof AppAccount)) return Rank.compare(b, a);
    const byPriority = first.app.priority - second.app.priority;
    return (
      byPriority ||
      (sharesOut(first.queue, this.#cluster) ? Rank.compare(b, a) : second.app.order - first.app.order)
    );
  };

  /** Those not yet warned, cheapest first. */
  *#tasksOf(account: AppAccount): Generator<Container> {
    const tasks =
      this.#tasks.get(account) ??
      [...account.containers].filter(({ am }) => !am).sort((a, b) => this.#compareCost(b, a));
    this.#tasks.set(account, tasks);
    while (tasks.at(-1)?.notice) tasks.pop();
    for (let index = tasks.length - 1, task = tasks[index]; task; task = tasks[--index]) {
      if (!task.notice) yield task;
    }
  }

  /** Negative if the first container is earlier in the list. */
  compare(a: Container, b: Container): number {
    if (a.am !== b.am) return a.am ? 1 : -1;
    const pair = branches(a.account, b.account);
    const byAccount = pair ? this.#compareSiblings(new Rank(pair[0], 0), new Rank(pair[1], 0)) : 0;
    return byAccount || this.#compareCost(a, b);
  }

  #compareCost(a: Container, b: Container): number {
    return this.#workAtStake(a) - this.#workAtStake(b) || b.serial - a.serial;
  }

  #workAtStake({ state, size, grantedMs }: Container): number {
    return state === "RUNNING" ? size.memory * (this.#now - grantedMs) : 0;
  }
}
