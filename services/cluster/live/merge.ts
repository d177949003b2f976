import type { Event } from "../../../shared/protocol/events.ts";

/**
 * Puts the hosts' events in order of time. They come in with each cause before its effect, and no effect is
 * stamped earlier than its cause, so a stable sort keeps that order too.
 */
export class Merge {
  readonly #take: (event: Event) => void;
  #waiting: Event[] = [];
  #earliestMs = Infinity;

  constructor(take: (event: Event) => void) {
    this.#take = take;
  }

  add(event: Event): void {
    this.#waiting.push(event);
    if (event.t < this.#earliestMs) this.#earliestMs = event.t;
  }

  /** No host will write anything from before this time. */
  releaseThrough(timeMs: number): void {
    if (timeMs < this.#earliestMs) return;
    const sorted = this.#waiting.sort((one, other) => one.t - other.t);
    const due = sorted.splice(0, sorted.findLastIndex(({ t }) => t <= timeMs) + 1);
    this.#earliestMs = sorted[0]?.t ?? Infinity;
    for (const event of due) this.#take(event);
  }
}
