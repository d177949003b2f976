import { byNumberedName } from "../../../shared/format/names.ts";

const FEWEST_WORTH_SWEEPING = 2000;

/** Ids in order, so that a page of a list costs no more than it holds. They nearly always come in order. */
export class Listing {
  readonly #isKnown: (id: string) => boolean;
  #ids: string[] = [];
  #inOrder = true;
  #sweepAt = FEWEST_WORTH_SWEEPING;

  /** An id leaves the list by ceasing to be known. */
  constructor(isKnown: (id: string) => boolean) {
    this.#isKnown = isKnown;
  }

  add(id: string): void {
    if (this.#ids.length >= this.#sweepAt) this.#sweep();
    this.#inOrder &&= byNumberedName(this.#ids.at(-1) ?? "", id) < 0;
    this.#ids.push(id);
  }

  *after(last: string): Generator<string> {
    if (!this.#inOrder) this.#sweep();
    const ids = this.#ids;
    let [low, high] = [0, ids.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (byNumberedName(ids[middle] as string, last) <= 0) low = middle + 1;
      else high = middle;
    }
    for (; low < ids.length; low++) if (this.#isKnown(ids[low] as string)) yield ids[low] as string;
  }

  #sweep(): void {
    const known = this.#ids.filter(this.#isKnown);
    this.#ids = this.#inOrder ? known : [...new Set(known)].sort(byNumberedName);
    this.#inOrder = true;
    this.#sweepAt = FEWEST_WORTH_SWEEPING + 2 * this.#ids.length;
  }
}
