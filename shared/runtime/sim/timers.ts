import TinyQueue from "tinyqueue";
import type { Timer } from "../actor.ts";

/** Timers are put in order a stretch at a time, since one heap of them all would not fit the processor's cache. */
const STRETCH_MS = 256;

class Alarm implements Timer {
  readonly atMs: number;
  readonly rank: number;
  readonly number: number;
  callback: (() => void) | undefined;

  constructor(atMs: number, rank: number, number: number, callback: () => void) {
    this.atMs = atMs;
    this.rank = rank;
    this.number = number;
    this.callback = callback;
  }

  cancel(): void {
    this.callback = undefined;
  }
}

const inTurn = (a: Alarm, b: Alarm) => a.atMs - b.atMs || a.rank - b.rank || a.number - b.number;

export class Timers {
  /** Those of the current stretch, and of any before it. */
  readonly #soon = new TinyQueue<Alarm>([], inTurn);
  readonly #later = new Map<number, Alarm[]>();
  readonly #laterStretches = new TinyQueue<number>();
  #stretch = 0;
  #set = 0;

  get nextMs(): number {
    while (this.#soon.length === 0 && this.#laterStretches.length > 0) this.#openNextStretch();
    return this.#soon.peek()?.atMs ?? Infinity;
  }

  /** Ties break by the owner's rank, so that one actor's extra timer never reorders another's. */
  set(atMs: number, rank: number, callback: () => void): Timer {
    const alarm = new Alarm(atMs, rank, this.#set++, callback);
    const stretch = Math.floor(atMs / STRETCH_MS);
    const later = this.#later.get(stretch);
    if (stretch <= this.#stretch) this.#soon.push(alarm);
    else if (later) later.push(alarm);
    else {
      this.#later.set(stretch, [alarm]);
      this.#laterStretches.push(stretch);
    }
    return alarm;
  }

  /** Fires the one that `nextMs` has just told of. */
  fireNext(): void {
    this.#soon.pop()?.callback?.();
  }

  #openNextStretch(): void {
    this.#stretch = this.#laterStretches.pop() ?? this.#stretch;
    for (const alarm of this.#later.get(this.#stretch) ?? []) if (alarm.callback) this.#soon.push(alarm);
    this.#later.delete(this.#stretch);
  }
}
