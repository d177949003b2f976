const LONGEST_PIECE = 2048;

/** A list kept in pieces, so that a change in the middle moves few items. Reading near the last read is quick. */
export class LongList<Item> {
  length = 0;
  /** The piece last used, its place among the pieces, and the index of its first item. */
  #piece: Item[] = [];
  #place = 0;
  #start = 0;
  readonly #pieces = [this.#piece];

  /** The index must be in range. */
  at(index: number): Item {
    if (index < this.#start || index - this.#start >= this.#piece.length) this.#seek(index);
    return this.#piece[index - this.#start] as Item;
  }

  insert(index: number, item: Item): void {
    this.#seek(index);
    this.#piece.splice(index - this.#start, 0, item);
    this.length++;
    if (this.#piece.length > LONGEST_PIECE)
      this.#pieces.splice(this.#place + 1, 0, this.#piece.splice(LONGEST_PIECE / 2));
  }

  remove(index: number): void {
    this.#seek(index);
    this.#piece.splice(index - this.#start, 1);
    this.length--;
    if (this.#piece.length > 0 || this.#place === 0) return;
    this.#pieces.splice(this.#place, 1);
    this.#stepBack();
  }

  /** The index after the end belongs to the last piece. */
  #seek(index: number): void {
    while (index < this.#start) this.#stepBack();
    while (index >= this.#start + this.#piece.length && this.#place + 1 < this.#pieces.length) {
      this.#start += this.#piece.length;
      this.#piece = this.#pieces[++this.#place] as Item[];
    }
  }

  #stepBack(): void {
    this.#piece = this.#pieces[--this.#place] as Item[];
    this.#start -= this.#piece.length;
  }
}
