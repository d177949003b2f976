/** Far enough from the end of a container's id to take in its number, its attempt and its app's number. */
const TELLING_CHARACTERS = 16;
const PAGE_SLOTS = 10;
const ZERO = 48;

/** The same for ids that differ only in their last digit. */
function pageNumber(id: string): number {
  let hash = 0;
  for (let at = Math.max(0, id.length - TELLING_CHARACTERS); at < id.length - 1; at++) {
    hash = (Math.imul(hash, 31) + id.charCodeAt(at)) | 0;
  }
  return hash;
}

const slotOf = (id: string): number => (id.charCodeAt(id.length - 1) ^ ZERO) % PAGE_SLOTS;

/**
 * Records by container id. An attempt numbers its containers in a row, and they mostly start and end in that order,
 * so ten neighbours share a page. In a large `Map` they would lie far apart, and each look-up would wait on memory.
 */
export class ContainerMap<Value extends { readonly id: string }> {
  readonly #pages = new Map<number, (Value | undefined)[]>();
  /** Those whose slot was taken, as by the same number in another epoch. */
  #displaced: Map<string, Value> | undefined;
  #size = 0;

  constructor(values: Iterable<Value> = []) {
    for (const value of values) this.add(value);
  }

  get size(): number {
    return this.#size;
  }

  get(id: string): Value | undefined {
    const value = this.#pages.get(pageNumber(id))?.[slotOf(id)];
    return value?.id === id ? value : this.#displaced?.get(id);
  }

  has(id: string): boolean {
    return this.get(id) !== undefined;
  }

  /** Its id must not be here yet. */
  add(value: Value): void {
    const [number, slot] = [pageNumber(value.id), slotOf(value.id)];
    let page = this.#pages.get(number);
    if (!page) {
      page = new Array(PAGE_SLOTS);
      this.#pages.set(number, page);
    }
    if (page[slot]) this.#displaced = (this.#displaced ?? new Map()).set(value.id, value);
    else page[slot] = value;
    this.#size++;
  }

  /** Returns what was there. */
  remove(id: string): Value | undefined {
    const [number, slot] = [pageNumber(id), slotOf(id)];
    const page = this.#pages.get(number);
    const value = page?.[slot];
    if (!page || value?.id !== id) return this.#removeDisplaced(id);
    page[slot] = undefined;
    if (!page.some(Boolean)) this.#pages.delete(number);
    this.#size--;
    return value;
  }

  #removeDisplaced(id: string): Value | undefined {
    const value = this.#displaced?.get(id);
    if (this.#displaced?.delete(id)) this.#size--;
    return value;
  }

  /** In the order of `values`. As with a `Map`, one that is removed meanwhile is passed over. */
  *[Symbol.iterator](): Iterator<Value> {
    for (const page of this.#pages.values()) for (const value of page) if (value) yield value;
    yield* this.#displaced?.values() ?? [];
  }

  /** A copy, which is quicker than iterating: in order of number within a page, and the oldest page first. */
  values(): Value[] {
    const values = new Array<Value>(this.#size);
    let count = 0;
    for (const page of this.#pages.values()) for (const value of page) if (value) values[count++] = value;
    for (const value of this.#displaced?.values() ?? []) values[count++] = value;
    return values;
  }
}
