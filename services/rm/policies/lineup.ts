/** Queues or apps that stay sorted between heartbeats, so that only those that change are moved. */
import { insertSorted, remove } from "../ledger/lists.ts";
import type { Queue } from "../policy.ts";

/** Compared figure by figure; the lower goes first. The last figure differs for any two siblings. */
export type Rank = number[];

export interface Ranked<Item> {
  readonly item: Item;
  readonly rank: Rank;
}

export function compareRanks(a: Rank, b: Rank): number {
  for (let index = 0; index < a.length; index++) {
    const gap = (a[index] as number) - (b[index] as number);
    if (gap) return gap;
  }
  return 0;
}

export const byRank = <Item>(a: Ranked<Item>, b: Ranked<Item>): number => compareRanks(a.rank, b.rank);

const MANY = 64;

export class Lineup<Item> {
  /** In order. */
  entries: Ranked<Item>[] = [];
  private readonly byItem = new Map<Item, Ranked<Item>>();
  readonly rankOf: (item: Item) => Rank | undefined;

  /** An item with no rank is left out. */
  constructor(rankOf: (item: Item) => Rank | undefined) {
    this.rankOf = rankOf;
  }

  *[Symbol.iterator](): Generator<Item> {
    for (const { item } of this.entries) yield item;
  }

  /** The entries of those of the items that are here, in order. */
  among(items: Iterable<Item>): Ranked<Item>[] {
    const entries: Ranked<Item>[] = [];
    for (const item of items) {
      const entry = this.byItem.get(item);
      if (entry) entries.push(entry);
    }
    return entries.sort(byRank);
  }

  update(item: Item): void {
    const rank = this.rankOf(item);
    if (!rank) {
      this.delete(item);
      return;
    }
    const before = this.byItem.get(item);
    if (before && compareRanks(before.rank, rank) === 0) return;
    if (before) remove(this.entries, before);
    const entry = { item, rank };
    this.byItem.set(item, entry);
    insertSorted(this.entries, entry, byRank);
  }

  /** Moving each of many would shift the whole list each time. */
  updateAll(items: readonly Item[]): void {
    if (items.length < Math.max(MANY, this.entries.length / 8)) {
      for (const item of items) this.update(item);
      return;
    }
    for (const item of items) {
      const rank = this.rankOf(item);
      if (rank) this.byItem.set(item, { item, rank });
      else this.byItem.delete(item);
    }
    this.entries = [...this.byItem.values()].sort(byRank);
  }

  delete(item: Item): void {
    const entry = this.byItem.get(item);
    if (!entry) return;
    remove(this.entries, entry);
    this.byItem.delete(item);
  }
}

export function priorityOf({ parent, spec }: Queue): number {
  return parent?.spec.order === "priority-utilization" ? spec.priority : 0;
}
