import { NONE } from "./protocol/lists.ts";

const FEW = 8;

/**
 * What has changed since it was last asked, each item once and in order. It is mostly nothing or one item. A `Set`
 * that is cleared that often costs a new table each time, and its old tables keep the new ones from dying young.
 */
export class Changes<Item> {
  #items: Item[] | undefined;
  /** The same, once they are too many to search. */
  #index: Set<Item> | undefined;

  get any(): boolean {
    return this.#items !== undefined;
  }

  get size(): number {
    return this.#items?.length ?? 0;
  }

  add(item: Item): void {
    const items = this.#items;
    if (!items) this.#items = [item];
    else if (!(this.#index?.has(item) ?? items.includes(item))) {
      items.push(item);
      if (items.length > FEW) this.#index = (this.#index ?? new Set(items)).add(item);
    }
  }

  take(): readonly Item[] {
    const items = this.#items ?? NONE;
    this.#items = undefined;
    this.#index = undefined;
    return items;
  }
}
