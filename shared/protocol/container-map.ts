/** Far enough from the end of a container's id to take in its number, its attempt and its app's number. */
const TELLING_CHARACTERS = 16;
/** Odd, and just above the number of digits, so that numbers in a row get slots nearly in a row. */
const RADIX = 11;
const FEWEST_SLOTS = 16;
/** The table is resized when it has fewer or more slots than these for each record. */
const SLOTS_EACH = { fewest: 3, most: 32 };

function hashOf(id: string): number {
  let hash = 0;
  for (let at = Math.max(0, id.length - TELLING_CHARACTERS); at < id.length; at++) {
    hash = (Math.imul(hash, RADIX) + id.charCodeAt(at)) | 0;
  }
  return hash;
}

/**
 * Records by container id. A look-up in a large `Map` waits on memory several times over. This reads one slot, and
 * that is often at hand: an attempt numbers its containers in a row, and they mostly start and end in that order.
 */
export class ContainerMap<Value extends { readonly id: string }> {
  /** Their number is a power of two. */
  #slots = new Array<Value | undefined>(FEWEST_SLOTS);
  /** Those whose slot was taken. */
  #displaced: Map<string, Value> | undefined;
  #size = 0;

  constructor(values: Iterable<Value> = []) {
    for (const value of values) this.add(value);
  }

  get size(): number {
    return this.#size;
  }

  get(id: string): Value | undefined {
    const value = this.#slots[this.#slotOf(id)];
    return value?.id === id ? value : this.#displaced?.get(id);
  }

  has(id: string): boolean {
    return this.get(id) !== undefined;
  }

  /** Its id must not be here yet. */
  add(value: Value): void {
    this.#place(value);
    if (++this.#size * SLOTS_EACH.fewest > this.#slots.length) this.#resize(this.#slots.length * 4);
  }

  /** Returns what was there. */
  remove(id: string): Value | undefined {
    const slot = this.#slotOf(id);
    let value = this.#slots[slot];
    if (value?.id === id) this.#slots[slot] = undefined;
    else {
      value = this.#displaced?.get(id);
      if (!this.#displaced?.delete(id)) return undefined;
    }
    const { length } = this.#slots;
    if (--this.#size * SLOTS_EACH.most < length && length > FEWEST_SLOTS) this.#resize(length / 4);
    return value;
  }

  /** As with a `Map`, one that is removed meanwhile is passed over. */
  *[Symbol.iterator](): Iterator<Value> {
    for (const value of this.values()) if (this.get(value.id) === value) yield value;
  }

  some(test: (value: Value) => boolean): boolean {
    return (
      this.#slots.some((value) => value && test(value)) || [...(this.#displaced?.values() ?? [])].some(test)
    );
  }

  /** A copy, in no set order. */
  values(): Value[] {
    const values = new Array<Value>(this.#size);
    let count = 0;
    for (const value of this.#slots) if (value) values[count++] = value;
    for (const value of this.#displaced?.values() ?? []) values[count++] = value;
    return values;
  }

  #slotOf(id: string): number {
    return hashOf(id) & (this.#slots.length - 1);
  }

  #place(value: Value): void {
    const slot = this.#slotOf(value.id);
    if (this.#slots[slot]) this.#displaced = (this.#displaced ?? new Map()).set(value.id, value);
    else this.#slots[slot] = value;
  }

  #resize(slots: number): void {
    const values = this.values();
    this.#slots = new Array(slots);
    this.#displaced = undefined;
    for (const value of values) this.#place(value);
  }
}
