/** The one order in which asks are served. Victims are taken in its reverse. */
import TinyQueue from "tinyqueue";
import { type Account, AppAccount, Queue, type User } from "../../ledger/account.ts";
import type { Ask, Cluster } from "../../policy.ts";
import { HAIR, sharesOut, standing, standingOnMinimum } from "./standing.ts";

/** An account's place among its siblings. Each field settles ties in the one before, and lower goes first. */
export class Rank<T extends Account> {
  readonly account: T;
  #tier = 0;
  #priority = 0;
  #standing = 0;
  readonly #seniority: number;

  /** `seniority` is the account's index among its siblings. */
  constructor(account: T, seniority: number) {
    this.account = account;
    this.#seniority = account instanceof AppAccount ? account.app.order : seniority;
    this.update();
  }

  /** Returns whether the standing has changed. */
  update(): boolean {
    const { account } = this;
    const before = this.#standing;
    const onMinimum = standingOnMinimum(account);
    this.#standing = onMinimum < 1 ? onMinimum : standing(account);
    this.#tier = onMinimum < 1 ? 0 : this.#standing < 1 - HAIR ? 1 : 2;
    if (account instanceof Queue && account.parent?.spec.order === "priority-utilization") {
      this.#priority = -account.spec.priority;
    }
    return this.#standing !== before;
  }

  static compare(this: void, a: Rank<Account>, b: Rank<Account>): number {
    const gap = a.#standing - b.#standing;
    return (
      a.#tier - b.#tier ||
      a.#priority - b.#priority ||
      (Math.abs(gap) > HAIR ? gap : a.#seniority - b.#seniority)
    );
  }
}

/** How many more containers the ask wants than it has claims for. */
export const unclaimed = (ask: Ask): number => ask.count - ask.held;

const wants = ({ pending, held }: Account) => pending.count > held.count;

/**
 * Yields the next ask to serve, level by level. An ask comes again, in its new turn, for as long as each of
 * its turns ends in a grant or a claim. `skip` is asked before every turn of a queue.
 */
export function asksInOrder(queue: Queue, cluster: Cluster, skip: (queue: Queue) => boolean): Generator<Ask> {
  if (queue.spec.leaf) return asksOfLeaf(queue, cluster, skip);
  const open = queue.children.filter((child) => wants(child) && !skip(child));
  return interleave(open, (child) => asksInOrder(child, cluster, skip));
}

function* asksOfLeaf(leaf: Queue, cluster: Cluster, skip: (queue: Queue) => boolean): Generator<Ask> {
  for (const ask of sharesOut(leaf, cluster) ? asksByStanding(leaf) : asksByAge(leaf)) {
    yield ask;
    if (skip(leaf)) return;
  }
}

function* asksByAge({ askers }: Queue): Generator<Ask> {
  for (let index = 0, account = askers[0]; account; account = askers[index]) {
    if (wants(account)) yield* asksOfApp(account);
    // An app that has all it asked for has left the list.
    if (askers[index] === account) index++;
  }
}

function* asksByStanding(leaf: Queue): Generator<Ask> {
  const wanting = leaf.askers.filter(wants);
  for (const priority of new Set(wanting.map(({ app }) => app.priority))) {
    const byUser = new Map<User, AppAccount[]>();
    for (const account of wanting) {
      if (account.app.priority !== priority) continue;
      const apps = byUser.get(account.parent);
      if (apps) apps.push(account);
      else byUser.set(account.parent, [account]);
    }
    yield* interleave([...byUser.keys()], (user) => interleave(byUser.get(user) ?? [], asksOfApp));
  }
}

function* asksOfApp({ app, asks }: AppAccount): Generator<Ask> {
  // An app that is about to lose its AM asks for nothing.
  if (app.attempt?.amContainer?.notice) return;
  for (const ask of asks.slice()) {
    for (let before = Infinity; unclaimed(ask) > 0 && unclaimed(ask) < before; ) {
      before = unclaimed(ask);
      yield ask;
    }
  }
}

/** Gives each turn to whichever sibling ranks first at that moment. */
function* interleave<T extends Account>(
  siblings: T[],
  asksOf: (account: T) => Generator<Ask>,
): Generator<Ask> {
  const [only] = siblings;
  if (only && siblings.length === 1) return yield* asksOf(only);
  const line = new TinyQueue(
    siblings.map((account, index) => new Rank(account, index)),
    Rank.compare,
  );
  const started = new Map<T, Generator<Ask>>();
  for (let first = line.pop(); first; first = line.pop()) {
    const asks = started.get(first.account) ?? asksOf(first.account);
    started.set(first.account, asks);
    const next = asks.next();
    if (next.done) continue;
    yield next.value;
    first.update();
    line.push(first);
  }
}
