/** A queue whose entries can go stale where they stand. They are dropped as they reach the front. */
export class Fifo<Item> {
  #items: Item[] = [];
  #head = 0;

  push(item: Item): void {
    if (this.#items.at(-1) !== item) this.#items.push(item);
  }

  first(isCurrent: (item: Item) => boolean): Item | undefined {
    for (; this.#head < this.#items.length; this.#head++) {
      const item = this.#items[this.#head];
      if (item !== undefined && isCurrent(item)) return item;
    }
    this.#items.length = 0;
    this.#head = 0;
    return undefined;
  }
}
