import type { Listener } from "../actor.ts";
import type { Edge } from "../edge/edge.ts";

export interface Beater {
  readonly phaseMs: number;
  readonly edge: Edge;
  /** The RM's end of the link, while nothing stands between the two. */
  listener: Listener | undefined;
}

/** All who beat with one period, in order of phase. A cursor goes round once in each period. */
export class Ring {
  readonly periodMs: number;
  readonly beaters: Beater[] = [];
  #lapStartMs = 0;
  #cursor = 0;

  constructor(periodMs: number) {
    this.periodMs = periodMs;
  }

  get nextMs(): number {
    const { beaters } = this;
    if (this.#cursor < beaters.length) return this.#lapStartMs + (beaters[this.#cursor]?.phaseMs ?? 0);
    return this.#lapStartMs + this.periodMs + (beaters[0]?.phaseMs ?? Infinity);
  }

  add(beater: Beater, nowMs: number): void {
    if (nowMs >= this.#lapStartMs + this.periodMs) {
      this.#lapStartMs = nowMs - (nowMs % this.periodMs);
      this.#cursor = 0;
    }
    const index = this.#firstAfter(beater.phaseMs);
    this.beaters.splice(index, 0, beater);
    if (index < this.#cursor || this.#lapStartMs + beater.phaseMs < nowMs) this.#cursor++;
  }

  remove(beater: Beater): void {
    const index = this.beaters.lastIndexOf(beater, this.#firstAfter(beater.phaseMs) - 1);
    this.beaters.splice(index, 1);
    if (index < this.#cursor) this.#cursor--;
  }

  /**
   * Passes over the quiet beats before a time, and stops at the first that must really happen, if any.
   * A day of 600 NMs goes round this loop 52 million times.
   */
  skipQuiet(beforeMs: number): boolean {
    const { beaters, periodMs } = this;
    let lapStartMs = this.#lapStartMs;
    let cursor = this.#cursor;
    let due = false;
    for (;;) {
      const wraps = cursor === beaters.length;
      const beater = beaters[wraps ? 0 : cursor] as Beater;
      const atMs = lapStartMs + beater.phaseMs + (wraps ? periodMs : 0);
      if (atMs >= beforeMs) break;
      if (wraps) {
        lapStartMs += periodMs;
        cursor = 0;
      }
      due = beater.listener === undefined || !beater.edge.idle || !beater.listener.hearQuietly(atMs);
      if (due) break;
      cursor++;
    }
    this.#lapStartMs = lapStartMs;
    this.#cursor = cursor;
    return due;
  }

  /** Takes the beat that `skipQuiet` stopped at. */
  take(): Beater {
    return this.beaters[this.#cursor++] as Beater;
  }

  #firstAfter(phaseMs: number): number {
    let low = 0;
    let high = this.beaters.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.beaters[middle] as Beater).phaseMs <= phaseMs) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
