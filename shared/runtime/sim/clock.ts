/** Virtual time. Within one millisecond timers come first, then beats; what each sets off is done before the next. */
import type { Message } from "../../protocol/messages.ts";
import type { Timer } from "../actor.ts";
import { Line } from "../line.ts";
import { type Beater, Ring } from "./ring.ts";
import { Timers } from "./timers.ts";

/** Far more than the start of the largest cluster takes. */
const MOST_STEPS_IN_AN_INSTANT = 5_000_000;

export interface Driven {
  deliver(message: Message): void;
  /** The beater's real beat, and all that it set off, is over. */
  beaten(beater: Beater): void;
}

export class Clock {
  nowMs = 0;
  readonly #driven: Driven;
  readonly #timers = new Timers();
  readonly #rings: Ring[] = [];
  readonly #posted = new Line<Message | (() => void)>();
  #stepsThisInstant = 0;
  #halted = false;

  constructor(driven: Driven) {
    this.#driven = driven;
  }

  /** Queues something that takes no time. */
  post(item: Message | (() => void)): void {
    this.#posted.push(item);
  }

  at(atMs: number, rank: number, callback: () => void): Timer {
    return this.#timers.set(Math.max(atMs, this.nowMs), rank, callback);
  }

  ring(periodMs: number): Ring {
    let ring = this.#rings.find((each) => each.periodMs === periodMs);
    if (!ring) {
      ring = new Ring(periodMs);
      this.#rings.push(ring);
    }
    return ring;
  }

  /** Makes `advance` return, now and from now on. */
  halt(): void {
    this.#halted = true;
  }

  /** Takes at most so many turns, each a timer, a real beat or a run of quiet ones. False once it is over. */
  advance(turns: number): boolean {
    this.#drain();
    for (let turn = 0; turn < turns && !this.#halted; turn++) this.#turn();
    return !this.#halted;
  }

  #turn(): void {
    const timerMs = this.#timers.nextMs;
    let first: Ring | undefined;
    let firstMs = timerMs;
    let limitMs = timerMs;
    for (const ring of this.#rings) {
      const { nextMs } = ring;
      // Of two rings that are due together the earlier in the list goes first.
      limitMs = Math.min(limitMs, nextMs < firstMs ? firstMs : nextMs + 1);
      if (nextMs < firstMs) {
        first = ring;
        firstMs = nextMs;
      }
    }
    if (first) this.#beat(first, Math.min(limitMs, firstMs + 100 * first.periodMs));
    else if (timerMs === Infinity) this.halt();
    else {
      this.#moveTo(timerMs);
      this.#timers.fireNext();
      this.#drain();
    }
  }

  #beat(ring: Ring, beforeMs: number): void {
    if (!ring.skipQuiet(beforeMs)) return;
    this.#moveTo(ring.nextMs);
    const beater = ring.take();
    beater.edge.beat();
    this.#drain();
    this.#driven.beaten(beater);
  }

  #drain(): void {
    for (let item = this.#posted.shift(); item; item = this.#posted.shift()) {
      this.#moveTo(this.nowMs);
      if (typeof item === "function") item();
      else this.#driven.deliver(item);
    }
  }

  #moveTo(atMs: number): void {
    if (atMs !== this.nowMs) this.#stepsThisInstant = 0;
    else if (++this.#stepsThisInstant > MOST_STEPS_IN_AN_INSTANT) {
      throw new Error(`the simulation is stuck at ${atMs} ms: actors keep answering each other in no time`);
    }
    this.nowMs = atMs;
  }
}
