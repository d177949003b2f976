/** Timers by their time. A large host has hundreds in each millisecond, so it is the times that are kept in order. */
import TinyQueue from "tinyqueue";
import type { Timer } from "../actor.ts";

/** The timers of one time, in the order that they were set. */
interface Slot {
  entries: Entry[];
  cancelled: number;
}

class Entry implements Timer {
  readonly #slot: Slot;
  callback: (() => void) | undefined;

  constructor(slot: Slot, callback: () => void) {
    this.#slot = slot;
    this.callback = callback;
  }

  cancel(): void {
    if (!this.callback) return;
    this.callback = undefined;
    const slot = this.#slot;
    if (++slot.cancelled <= slot.entries.length / 2) return;
    slot.entries = slot.entries.filter(({ callback }) => callback);
    slot.cancelled = 0;
  }
}

export class Agenda {
  readonly #slots = new Map<number, Slot>();
  readonly #times = new TinyQueue<number>();

  get nextMs(): number {
    return this.#times.peek() ?? Infinity;
  }

  add(atMs: number, callback: () => void): Timer {
    let slot = this.#slots.get(atMs);
    if (!slot) {
      slot = { entries: [], cancelled: 0 };
      this.#slots.set(atMs, slot);
      this.#times.push(atMs);
    }
    const entry = new Entry(slot, callback);
    slot.entries.push(entry);
    return entry;
  }

  /** Hands over the timers that are due. One that is set meanwhile waits for the next call, even if it is due. */
  takeThrough(nowMs: number, take: (atMs: number, callback: () => void) => void): void {
    const due: [atMs: number, entries: Entry[]][] = [];
    for (let atMs = this.nextMs; atMs <= nowMs; atMs = this.nextMs) {
      due.push([atMs, this.#slots.get(atMs)?.entries ?? []]);
      this.#slots.delete(atMs);
      this.#times.pop();
    }
    for (const [atMs, entries] of due) {
      for (const entry of entries) {
        const { callback } = entry;
        entry.callback = undefined;
        if (callback) take(atMs, callback);
      }
    }
  }
}
