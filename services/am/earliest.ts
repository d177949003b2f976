import TinyQueue from "tinyqueue";

/** Gives the item of lowest index. Entries can go stale where they stand, and are dropped as they come first. */
export class Earliest<Item extends { readonly index: number }> {
  #first: Item | undefined;
  /** Most never have a second entry. */
  #rest: TinyQueue<Item> | undefined;

  push(item: Item): void {
    const first = this.#first ?? item;
    this.#first = item.index < first.index ? item : first;
    if (item === first) return;
    this.#rest ??= new TinyQueue<Item>([], byIndex);
    this.#rest.push(item.index < first.index ? first : item);
  }

  first(isCurrent: (item: Item) => boolean): Item | undefined {
    while (this.#first && !isCurrent(this.#first)) this.#first = this.#rest?.pop();
    return this.#first;
  }
}

const byIndex = (one: { index: number }, other: { index: number }) => one.index - other.index;
