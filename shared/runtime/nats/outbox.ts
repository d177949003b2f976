import type { Event } from "../../protocol/events.ts";

/** Resolves once the events are safe, or returns nothing if they already are. */
export type Keep = (events: Event[]) => Promise<void> | undefined;

/** A turn that goes on for longer would outgrow the processor's cache, and keep its peers idle. */
export const LONGEST_TURN_EVENTS = 1000;

/**
 * Holds back all that a turn of the event loop does to the world until the turn's events are safe.
 * So whatever a killed process leaves out of the log, nobody else has seen.
 */
export class Outbox {
  readonly #keep: Keep;
  readonly #failed: (error: unknown) => void;
  #events: Event[] = [];
  #effects: (() => void)[] = [];
  #mustKeep = false;
  #scheduled = false;
  #flushing = false;

  constructor(keep: Keep, failed: (error: unknown) => void) {
    this.#keep = keep;
    this.#failed = failed;
  }

  record(event: Event): void {
    this.#events.push(event);
    this.keepSoon();
  }

  /** Has `keep` called even if there is no event. */
  keepSoon(): void {
    this.#mustKeep = true;
    this.#schedule();
  }

  /** All the events of the step that has this effect must have been recorded. */
  release(effect: () => void): void {
    this.#effects.push(effect);
    if (this.#events.length >= LONGEST_TURN_EVENTS) this.#flush().catch(this.#failed);
    this.#schedule();
  }

  /** Resolves once everything so far has left. */
  drained(): Promise<void> {
    return new Promise((resolve) => this.release(resolve));
  }

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      this.#flush().catch(this.#failed);
    });
  }

  async #flush(): Promise<void> {
    if (this.#flushing) return;
    this.#flushing = true;
    while (this.#mustKeep || this.#effects.length > 0) {
      const [events, effects, mustKeep] = [this.#events, this.#effects, this.#mustKeep];
      this.#events = [];
      this.#effects = [];
      this.#mustKeep = false;
      const kept = mustKeep && this.#keep(events);
      if (kept) await kept;
      for (const effect of effects) effect();
    }
    this.#flushing = false;
  }
}
