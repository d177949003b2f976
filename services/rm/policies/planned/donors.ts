/** The list of candidates: tasks before AMs, then the reverse of the serving order, then the least work lost. */
import { type Account, AppAccount, Queue, User } from "../../ledger/account.ts";
import { insertSorted, remove } from "../../ledger/lists.ts";
import type { Cluster, Container } from "../../policy.ts";
import { compareRanks, type Rank } from "../lineup.ts";
import type { Asker } from "./asker.ts";
import { rankOf, UNDER_GUARANTEE, UNDER_MINIMUM } from "./order.ts";
import { aboveGuarantee, sharesOut } from "./standing.ts";

/** Returns true to end the walk. */
type Visitor<Item> = (item: Item) => boolean;

/** An account's place in the list. What lies below it is sorted only once a search gets there. */
class Donor {
  readonly account: Account;
  readonly parent: Donor;
  readonly depth: number;
  /** Leaves ties open, so that two containers can settle theirs by cost. */
  rank: Rank;
  /** The account's index among its siblings. */
  readonly seniority: number;
  /** In the order of the list. */
  children: Donor[] | undefined;
  /** An app's tasks, dearest first, so that taken ones come off the end. */
  tasks: Container[] | undefined;
  /** The last asker to look at the app, and whether it may approach it. */
  seenBy: Asker | undefined;
  approachable = false;

  constructor(account: Account, seniority: number, parent?: Donor) {
    this.account = account;
    this.parent = parent ?? this;
    this.depth = account.depth;
    this.rank = rankOf(account, 0);
    this.seniority = seniority;
  }
}

function childrenOf(account: Account): readonly Account[] {
  if (account instanceof User) return [...account.apps];
  if (!(account instanceof Queue)) return [];
  return account.spec.leaf ? [...account.users.values()] : account.children;
}

const hasAnyToGive = (account: Account) =>
  account.used.count > 0 && !(account instanceof Queue && account.spec.leaf && !account.spec.preemptable);

/** Serves one round of one partition, during which no container starts or ends. */
export class Donors {
  readonly #cluster: Cluster;
  readonly #now: number;
  readonly #byAccount = new Map<Account, Donor>();

  constructor(cluster: Cluster, root: Queue) {
    this.#cluster = cluster;
    this.#now = cluster.now();
    this.#byAccount.set(root, new Donor(root, 0));
  }

  /** Walks the asker's candidates in order, and says whether the visitor ended it. `top` is above the asker. */
  some(asker: Asker, top: Queue, visit: Visitor<Container>): boolean {
    const from = this.#donorOf(top);
    return (
      from !== undefined &&
      (this.#someApp(from, asker, true, (app) => this.#someTask(app, visit)) ||
        this.#someApp(from, asker, true, (app) => someAm(app, visit)))
    );
  }

  /** Negative if the first container is earlier in the list. One that cannot be taken comes last. */
  readonly compare = (a: Container, b: Container): number => {
    if (a.am !== b.am) return a.am ? 1 : -1;
    if (a.account === b.account) return this.#compareCost(a, b);
    let first = this.#donorOf(a.account);
    let second = this.#donorOf(b.account);
    if (!first || !second) return Number(!first) - Number(!second);
    while (first.parent !== second.parent) {
      if (first.depth >= second.depth) first = first.parent;
      else second = second.parent;
    }
    return this.#compareSiblings(first, second) || this.#compareCost(a, b);
  };

  /** `asker.mayApproach`, worked out once for each app. Not for use while a trial take is on the books. */
  mayApproach(asker: Asker, account: AppAccount): boolean {
    const donor = this.#donorOf(account);
    if (!donor) return false;
    if (donor.seenBy !== asker) donor.approachable = asker.mayApproach(account);
    donor.seenBy = asker;
    return donor.approachable;
  }

  /** To be called after each take from the app and each claim for it. */
  reorder(app: AppAccount): void {
    for (let account: Account = app; account.parent; account = account.parent) {
      const donor = this.#byAccount.get(account);
      const siblings = donor?.parent.children;
      if (!siblings || (siblings.length === 1 && !(account instanceof Queue))) continue;
      donor.rank = rankOf(account, 0);
      remove(siblings, donor);
      insertSorted(siblings, donor, this.#inListOrder);
    }
  }

  #donorOf(account: Account): Donor | undefined {
    const known = this.#byAccount.get(account);
    if (known || !account.parent) return known;
    const parent = this.#donorOf(account.parent);
    if (parent) this.#childrenOf(parent);
    return this.#byAccount.get(account);
  }

  #childrenOf(parent: Donor): Donor[] {
    if (parent.children) return parent.children;
    parent.children = [];
    for (const [index, account] of childrenOf(parent.account).entries()) {
      if (!hasAnyToGive(account)) continue;
      const donor = new Donor(account, index, parent);
      this.#byAccount.set(account, donor);
      parent.children.push(donor);
    }
    return parent.children.sort(this.#inListOrder);
  }

  /** Leaves out the branches that the asker could take nothing from. */
  #someApp(donor: Donor, asker: Asker, holdsAsker: boolean, visit: Visitor<Donor>): boolean {
    const { account } = donor;
    if (account instanceof AppAccount) return this.mayApproach(asker, account) && visit(donor);
    let own: Account | undefined = holdsAsker ? asker.account : undefined;
    while (own && own.parent !== account) own = own.parent;
    if (own instanceof Queue) return this.#someAppBeside(own, donor, asker, visit);
    for (const child of this.#childrenOf(donor)) {
      if (hasUnwarned(child) && this.#someApp(child, asker, child.account === own, visit)) return true;
    }
    return false;
  }

  /** Among the asker's own branch and its siblings. The walk ends with those that are above their guarantee. */
  #someAppBeside(own: Queue, parent: Donor, asker: Asker, visit: Visitor<Donor>): boolean {
    const siblings = asker.isEntitled(own) ? this.#childrenOf(parent) : [];
    // One that is under its minimum comes last, and can still be above its guarantee.
    const endsEarly = siblings.at(-1)?.rank[0] !== UNDER_MINIMUM;
    let ownBranch = this.#donorOf(own);
    for (const sibling of siblings) {
      if (endsEarly && sibling.rank[0] === UNDER_GUARANTEE) break;
      const isOwn = sibling === ownBranch;
      if (isOwn) ownBranch = undefined;
      const open = hasUnwarned(sibling) && (isOwn || aboveGuarantee(sibling.account));
      if (open && this.#someApp(sibling, asker, isOwn, visit)) return true;
    }
    return ownBranch !== undefined && this.#someApp(ownBranch, asker, true, visit);
  }

  /** Those not yet warned, cheapest first. */
  #someTask(app: Donor, visit: Visitor<Container>): boolean {
    app.tasks ??= this.#tasksOf(app.account as AppAccount);
    const { tasks } = app;
    while (tasks.at(-1)?.notice) tasks.pop();
    for (let index = tasks.length - 1; index >= 0; index--) {
      const task = tasks[index] as Container;
      if (!task.notice && visit(task)) return true;
    }
    return false;
  }

  #tasksOf({ containers }: AppAccount): Container[] {
    const tasks: Container[] = [];
    for (const container of containers) if (!container.am) tasks.push(container);
    return tasks.sort(this.#dearestFirst);
  }

  readonly #inListOrder = (a: Donor, b: Donor): number =>
    this.#compareSiblings(a, b) || b.seniority - a.seniority;

  #compareSiblings(a: Donor, b: Donor): number {
    const first = a.account;
    const second = b.account;
    if (!(first instanceof AppAccount && second instanceof AppAccount)) return compareRanks(b.rank, a.rank);
    return (
      first.app.priority - second.app.priority ||
      (sharesOut(first.queue, this.#cluster)
        ? compareRanks(b.rank, a.rank)
        : second.app.order - first.app.order)
    );
  }

  readonly #dearestFirst = (a: Container, b: Container): number => this.#compareCost(b, a);

  #compareCost(a: Container, b: Container): number {
    return this.#workAtStake(a) - this.#workAtStake(b) || b.serial - a.serial;
  }

  #workAtStake(container: Container): number {
    return container.state === "RUNNING" ? container.size.memory * (this.#now - container.grantedMs) : 0;
  }
}

const hasUnwarned = ({ account }: Donor) => account.used.count > account.warned.count;

function someAm({ account }: Donor, visit: Visitor<Container>): boolean {
  const am = (account as AppAccount).app.attempt?.amContainer;
  return am?.account === account && !am.notice && visit(am);
}
