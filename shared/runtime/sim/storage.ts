/** A journal and a store that outlive any actor. They answer at once; the edge makes a later step of it. */
import type { Journal, JournalEntry, Store, WriteOutcome } from "../actor.ts";

type Copy = (value: unknown) => unknown;

export class MemoryJournal implements Journal {
  readonly #copy: Copy;
  #entries: JournalEntry[] = [];
  #last = 0;

  constructor(copy: Copy) {
    this.#copy = copy;
  }

  read(after: number, done: (entries: readonly JournalEntry[]) => void): void {
    const entries = this.#entries.slice(Math.max(0, after - (this.#last - this.#entries.length)));
    done(entries.map(({ sequence, batch }) => ({ sequence, batch: this.#copy(batch) })));
  }

  append(expectedLast: number, batch: unknown, done: (outcome: WriteOutcome) => void): void {
    const fenced = expectedLast !== this.#last;
    if (!fenced) this.#entries.push({ sequence: ++this.#last, batch: this.#copy(batch) });
    done(fenced ? "fenced" : "stored");
  }

  trim(before: number): void {
    this.#entries = this.#entries.filter(({ sequence }) => sequence >= before);
  }
}

export class MemoryStore implements Store {
  readonly #copy: Copy;
  readonly #owners = new Map<string, Map<string, { version: number; value: unknown }>>();

  constructor(copy: Copy) {
    this.#copy = copy;
  }

  get(owner: string, name: string, done: (found: { value: unknown }) => void): void {
    const stored = this.#owners.get(owner)?.get(name);
    done({ value: stored && this.#copy(stored.value) });
  }

  put(...[owner, name, version, value, done]: Parameters<Store["put"]>): void {
    const values = this.#owners.get(owner) ?? new Map<string, { version: number; value: unknown }>();
    this.#owners.set(owner, values);
    const fenced = (values.get(name)?.version ?? version) > version;
    if (!fenced) values.set(name, { version, value: this.#copy(value) });
    done(fenced ? "fenced" : "stored");
  }

  drop(owner: string): void {
    this.#owners.delete(owner);
  }
}
