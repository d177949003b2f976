import TinyQueue from "tinyqueue";
import type { Timer } from "../actor.ts";

/** Whoever sets timers. Ties break by owner, so that one actor's extra timer never reorders another's. */
export interface TimerOwner {
  readonly rank: number;
  timersSet: number;
}

class Alarm implements Timer {
  readonly atMs: number;
  readonly rank: number;
  readonly number: number;
  callback: (() => void) | undefined;

  constructor(atMs: number, owner: TimerOwner, callback: () => void) {
    this.atMs = atMs;
    this.rank = owner.rank;
    this.number = owner.timersSet++;
    this.callback = callback;
  }

  cancel(): void {
    this.callback = undefined;
  }
}

export class Timers {
  readonly #heap = new TinyQueue<Alarm>(
    [],
    (a, b) => a.atMs - b.atMs || a.rank - b.rank || a.number - b.number,
  );

  get nextMs(): number {
    return this.#heap.peek()?.atMs ?? Infinity;
  }

  set(atMs: number, owner: TimerOwner, callback: () => void): Timer {
    const alarm = new Alarm(atMs, owner, callback);
    this.#heap.push(alarm);
    return alarm;
  }

  fireNext(): void {
    this.#heap.pop()?.callback?.();
  }
}
