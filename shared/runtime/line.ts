/** First in, first out. It keeps its storage, which an array gives up each time that it is emptied. */
export class Line<Item> {
  readonly #items: (Item | undefined)[] = [];
  #head = 0;
  #tail = 0;

  get empty(): boolean {
    return this.#head === this.#tail;
  }

  push(item: Item): void {
    this.#items[this.#tail++] = item;
  }

  shift(): Item | undefined {
    if (this.empty) return undefined;
    const item = this.#items[this.#head];
    this.#items[this.#head++] = undefined;
    if (this.empty) this.#head = this.#tail = 0;
    return item;
  }
}
