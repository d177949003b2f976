import { appended, NONE } from "../../../../../shared/protocol/lists.ts";
import { isRack } from "../../../../../shared/protocol/records.ts";
import { type Resource, smaller } from "../../../../../shared/protocol/resource.ts";
import type { SchedulerSettings } from "../../../../../shared/scenario/model.ts";
import { remove } from "../../../ledger/lists.ts";
import { fits } from "../../../ledger/tally.ts";
import type { AppAccount, Ask, Node } from "../../../policy.ts";
import { byRank, Lineup, type Ranked } from "../../lineup.ts";
import type { View } from "../views.ts";
import { appRank } from "./order.ts";
import { isLarge } from "./reserving.ts";

/** Whether an offer that is declined counts towards anything. */
export const delaysLocality = ({ fair }: SchedulerSettings) =>
  fair.nodeLocalityThreshold >= 0 && fair.rackLocalityThreshold >= 0;

/** What decides, for most apps on most nodes, that they need not be offered the node at all. */
export interface Kind {
  /** It waits for its AM. */
  readonly am: boolean;
  /** None of its asks is smaller, in either resource. */
  readonly size: Resource;
  /** It has an ask that is large enough to reserve a node. */
  readonly large: boolean;
  /** It takes only the places that it names. */
  readonly bound: boolean;
  /** It has an ask that hopes for a nearer node, and so counts each offer that it declines, even of a full node. */
  readonly countsMisses: boolean;
}

export interface Group extends Kind {
  readonly apps: Lineup<AppAccount>;
}

interface Cursor {
  readonly group: Group;
  readonly entries: readonly Ranked<AppAccount>[];
  index: number;
  head: Ranked<AppAccount> | undefined;
}

const FEW_OF = 2;

/** Once it is false for one app, the later apps of its kind are left out too. */
type Filter = (kind: Kind, account: AppAccount) => boolean;

/** A leaf's apps that want something, in one line for each kind, so that a walk can skip whole kinds. */
export class Askers implements View<AppAccount> {
  readonly groups: Group[] = [];
  private readonly byApp = new Map<AppAccount, Group>();
  private readonly scheduler: SchedulerSettings;

  constructor(scheduler: SchedulerSettings) {
    this.scheduler = scheduler;
  }

  groupOf(account: AppAccount): Group | undefined {
    return this.byApp.get(account);
  }

  updateAll(accounts: readonly AppAccount[]): void {
    for (const account of accounts) this.update(account);
  }

  /** Tries apps in the leaf's order. Given a node, it may leave out those that are bound to others. */
  firstResult<Result>(
    filter: Filter,
    attempt: (account: AppAccount) => Result | undefined,
    node?: Node,
  ): Result | undefined {
    let cursors: Cursor[] = NONE;
    for (const group of this.groups) {
      if (!passing(group, group.apps.entries[0], filter)) continue;
      const entries = node && group.bound ? entriesFor(node, group) : group.apps.entries;
      const head = entries[0] === group.apps.entries[0] ? entries[0] : passing(group, entries[0], filter);
      if (head) cursors = appended(cursors, { group, entries, index: 0, head });
    }
    for (let first = firstOf(cursors); first?.head; first = firstOf(cursors)) {
      const result = attempt(first.head.item);
      if (result) return result;
      first.head = passing(first.group, first.entries[++first.index], filter);
    }
    return undefined;
  }

  private update(account: AppAccount): void {
    const before = this.byApp.get(account);
    const kind = kindOf(account, this.scheduler);
    const group = kind && this.groupFor(kind);
    group?.apps.update(account);
    if (group === before) return;
    if (group) this.byApp.set(account, group);
    else this.byApp.delete(account);
    before?.apps.delete(account);
    if (before?.apps.entries.length === 0) remove(this.groups, before);
  }

  private groupFor(kind: Kind): Group {
    for (const group of this.groups) if (alike(group, kind)) return group;
    const group = { ...kind, apps: new Lineup(appRank) };
    this.groups.push(group);
    return group;
  }
}

function alike(a: Kind, b: Kind): boolean {
  const sameSize = a.size.memory === b.size.memory && a.size.vcores === b.size.vcores;
  return (
    sameSize &&
    a.am === b.am &&
    a.large === b.large &&
    a.bound === b.bound &&
    a.countsMisses === b.countsMisses
  );
}

function kindOf({ asks, queue }: AppAccount, scheduler: SchedulerSettings): Kind | undefined {
  let size = asks[0]?.size;
  if (!size) return undefined;
  for (const ask of asks) if (!fits(size, ask.size)) size = smaller(size, ask.size);
  return {
    am: asks.every(({ am }) => am),
    size,
    large: asks.some((ask) => isLarge(ask.size, queue, scheduler)),
    bound: !asks.some(({ relaxed }) => relaxed),
    countsMisses: delaysLocality(scheduler) && asks.some(hopesForNearer),
  };
}

/** One that takes only its hosts declines no node that it may use, and nor does one that has come to look anywhere. */
function hopesForNearer({ places, reach, relaxed }: Ask): boolean {
  if (places.size === 0 || reach === "any") return false;
  if (relaxed) return true;
  for (const [name, row] of places) if (row.relaxed && isRack(name)) return true;
  return false;
}

function passing(group: Group, entry: Ranked<AppAccount> | undefined, filter: Filter) {
  return entry && filter(group, entry.item) ? entry : undefined;
}

/** Where few of a bound group's apps name the node, sorting those is quicker than passing over the rest. */
function entriesFor(node: Node, { apps }: Group): readonly Ranked<AppAccount>[] {
  const bound = apps.entries[0]?.item.queue.bound;
  const naming = bound?.countNaming(node);
  if (!bound || !naming) return NONE;
  if (naming * FEW_OF > apps.entries.length) return apps.entries;
  return apps.among(new Set(bound.naming(node).map(({ account }) => account as AppAccount)));
}

function firstOf(cursors: readonly Cursor[]): Cursor | undefined {
  let first: Cursor | undefined;
  for (const cursor of cursors) {
    if (cursor.head && (!first?.head || byRank(cursor.head, first.head) < 0)) first = cursor;
  }
  return first;
}
