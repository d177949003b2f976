import type { Resource } from "../../../../../shared/protocol/resource.ts";
import type { AppAccount, Ask } from "../../../policy.ts";
import { byRank, Lineup, type Ranked } from "../../lineup.ts";
import type { View } from "../views.ts";
import { appRank } from "./order.ts";

/** What decides, for most asks on most nodes, that they need not be offered the node at all. */
export interface AskKind {
  readonly am: boolean;
  readonly size: Resource;
}

export interface Group extends AskKind {
  readonly apps: Lineup<AppAccount>;
}

interface Cursor {
  readonly group: Group;
  index: number;
  head: Ranked<AppAccount> | undefined;
}

/** Once it is false for one app with an ask of the kind, the later apps with such an ask are left out too. */
type Filter = (kind: AskKind, account: AppAccount) => boolean;

export const isOfKind = (ask: Ask, { am, size }: AskKind) =>
  ask.am === am && ask.size.memory === size.memory && ask.size.vcores === size.vcores;

/** A leaf's apps that want something, lined up once for each kind of ask, so that a walk can skip whole kinds. */
export class Askers implements View<AppAccount> {
  groups: Group[] = [];

  update(account: AppAccount): void {
    for (const ask of account.asks) {
      if (!this.groups.some((group) => isOfKind(ask, group))) this.groups.push(groupFor(ask));
    }
    for (const { apps } of this.groups) apps.update(account);
    if (this.groups.some(isEmpty)) this.groups = this.groups.filter((group) => !isEmpty(group));
  }

  /** Each app once, in the leaf's order. */
  *inOrder(filter: Filter): Generator<AppAccount> {
    const cursors = this.groups.map((group) => advance({ group, index: -1, head: undefined }, filter));
    for (let first = firstOf(cursors); first; first = firstOf(cursors)) {
      yield first.item;
      for (const cursor of cursors) if (cursor.head?.item === first.item) advance(cursor, filter);
    }
  }
}

const isEmpty = ({ apps }: Group) => apps.entries.length === 0;

function groupFor({ am, size }: Ask): Group {
  const kind = { am, size };
  const apps = new Lineup((account: AppAccount) =>
    account.asks.some((ask) => isOfKind(ask, kind)) ? appRank(account) : undefined,
  );
  return { am, size, apps };
}

function advance(cursor: Cursor, filter: Filter): Cursor {
  const next = cursor.group.apps.entries[++cursor.index];
  cursor.head = next && filter(cursor.group, next.item) ? next : undefined;
  return cursor;
}

function firstOf(cursors: readonly Cursor[]): Ranked<AppAccount> | undefined {
  let first: Ranked<AppAccount> | undefined;
  for (const { head } of cursors) if (head && (!first || byRank(head, first) < 0)) first = head;
  return first;
}
