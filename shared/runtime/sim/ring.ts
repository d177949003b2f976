import type { Listener } from "../actor.ts";
import type { Edge } from "../edge/edge.ts";
import { LongList } from "./long-list.ts";

export interface Beater {
  readonly phaseMs: number;
  readonly edge: Edge;
  /** The RM's end of the link, while nothing stands between the two. */
  listener: Listener | undefined;
}

/** All who beat with one period, in order of phase. A cursor goes round once in each period. */
export class Ring {
  readonly periodMs: number;
  readonly #beaters = new LongList<Beater>();
  #lapStartMs = 0;
  #cursor = 0;

  constructor(periodMs: number) {
    this.periodMs = periodMs;
  }

  get nextMs(): number {
    const beaters = this.#beaters;
    if (this.#cursor < beaters.length) return this.#lapStartMs + beaters.at(this.#cursor).phaseMs;
    return beaters.length > 0 ? this.#lapStartMs + this.periodMs + beaters.at(0).phaseMs : Infinity;
  }

  add(beater: Beater, nowMs: number): void {
    if (nowMs >= this.#lapStartMs + this.periodMs) {
      this.#lapStartMs = nowMs - (nowMs % this.periodMs);
      this.#cursor = 0;
    }
    const index = this.#firstAfter(beater.phaseMs);
    this.#beaters.insert(index, beater);
    if (index < this.#cursor || this.#lapStartMs + beater.phaseMs < nowMs) this.#cursor++;
  }

  remove(beater: Beater): void {
    let index = this.#firstAfter(beater.phaseMs) - 1;
    while (this.#beaters.at(index) !== beater) index--;
    this.#beaters.remove(index);
    if (index < this.#cursor) this.#cursor--;
  }

  /**
   * Passes over the quiet beats before a time, and stops at the first that must really happen, if any.
   * A day of 600 NMs goes round this loop 52 million times.
   */
  skipQuiet(beforeMs: number): boolean {
    const beaters = this.#beaters;
    const { periodMs } = this;
    let lapStartMs = this.#lapStartMs;
    let cursor = this.#cursor;
    let due = false;
    for (;;) {
      const wraps = cursor === beaters.length;
      const beater = beaters.at(wraps ? 0 : cursor);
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
    return this.#beaters.at(this.#cursor++);
  }

  #firstAfter(phaseMs: number): number {
    let low = 0;
    let high = this.#beaters.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#beaters.at(middle).phaseMs <= phaseMs) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
