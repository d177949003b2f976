import { appended } from "../../shared/protocol/lists.ts";

/** A queue whose entries can go stale where they stand. They are dropped as they reach the front. */
export class Fifo<Item> {
  #front: Item | undefined;
  /** Most queues never have a second entry. */
  #behind: Item[] | undefined;
  #next = 0;

  push(item: Item): void {
    if (this.#front === undefined) this.#front = item;
    else if ((this.#behind?.at(-1) ?? this.#front) !== item) this.#behind = appended(this.#behind, item);
  }

  first(isCurrent: (item: Item) => boolean): Item | undefined {
    while (this.#front !== undefined && !isCurrent(this.#front)) {
      this.#front = this.#behind?.[this.#next++];
      if (this.#next < (this.#behind?.length ?? 0)) continue;
      this.#behind = undefined;
      this.#next = 0;
    }
    return this.#front;
  }
}
