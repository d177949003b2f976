/** Scenario time on the wall clock, and the timers that run on it. */
import TinyQueue from "tinyqueue";
import type { Timer } from "../actor.ts";

/** Unix time that never steps back. */
export const unixMs = (): number => performance.timeOrigin + performance.now();

/** How far ahead of ours another process's clock is believed to be. */
const MOST_SKEW_WALL_MS = 1000;
const LONGEST_SLEEP_WALL_MS = 60_000;

interface Entry {
  readonly atMs: number;
  readonly order: number;
  callback: (() => void) | undefined;
}

const earlier = (one: Entry, other: Entry) => one.atMs - other.atMs || one.order - other.order;

/** It stands at 0, and fires nothing, until it is started. It stands still again at `untilMs`. */
export class Clock {
  readonly speed: number;
  readonly #untilMs: number;
  readonly #failed: (error: unknown) => void;
  #zeroUnixMs = Infinity;
  #latestMs = 0;
  #lagMs = 0;
  #timers = new TinyQueue<Entry>([], earlier);
  #made = 0;
  #cancelled = 0;
  #sleep: NodeJS.Timeout | undefined;
  #wakeAtMs = Infinity;

  constructor(speed: number, untilMs: number, failed: (error: unknown) => void) {
    this.speed = speed;
    this.#untilMs = untilMs;
    this.#failed = failed;
  }

  get zeroUnixMs(): number {
    return this.#zeroUnixMs;
  }

  start(zeroUnixMs: number): void {
    this.#zeroUnixMs = zeroUnixMs;
    this.#arm();
  }

  stop(): void {
    this.now();
    this.start(Infinity);
  }

  now(): number {
    this.#latestMs = Math.max(this.#latestMs, Math.min(Math.floor(this.#exactMs()), this.#untilMs));
    return this.#latestMs;
  }

  /** Catches up with the clock of a message's sender. */
  witness(sentMs: number): void {
    if (sentMs <= this.#latestMs) return;
    const believableMs = Math.max(0, this.#exactMs()) + MOST_SKEW_WALL_MS * this.speed;
    if (sentMs <= believableMs) this.#latestMs = Math.floor(sentMs);
  }

  /** How late the latest timer has been since this was last asked. */
  takeLagMs(): number {
    const lagMs = this.#lagMs;
    this.#lagMs = 0;
    return lagMs;
  }

  at(atMs: number, callback: () => void): Timer {
    const entry: Entry = { atMs, order: this.#made++, callback };
    this.#timers.push(entry);
    if (atMs < this.#wakeAtMs) this.#arm();
    return { cancel: () => this.#cancel(entry) };
  }

  #exactMs(): number {
    return (unixMs() - this.#zeroUnixMs) * this.speed;
  }

  #cancel(entry: Entry): void {
    if (!entry.callback) return;
    entry.callback = undefined;
    if (++this.#cancelled < Math.max(1024, this.#timers.length / 2)) return;
    const waiting = this.#timers.data.filter(({ callback }) => callback);
    this.#timers = new TinyQueue(waiting, earlier);
    this.#cancelled = 0;
  }

  #arm(): void {
    clearTimeout(this.#sleep);
    this.#wakeAtMs = this.#timers.peek()?.atMs ?? Infinity;
    if (this.#zeroUnixMs === Infinity || this.#wakeAtMs > this.#untilMs) return;
    const sleepMs = Math.min((this.#wakeAtMs - this.#exactMs()) / this.speed, LONGEST_SLEEP_WALL_MS);
    // Node reads its sockets between a timeout and an immediate, so input goes before overdue timers.
    this.#sleep = setTimeout(() => setImmediate(() => this.#fire()), Math.max(1, Math.ceil(sleepMs)));
  }

  #fire(): void {
    if (this.#zeroUnixMs === Infinity) return;
    const nowMs = this.now();
    const madeBefore = this.#made;
    this.#wakeAtMs = -Infinity;
    try {
      for (let next = this.#timers.peek(); next && next.atMs <= nowMs; next = this.#timers.peek()) {
        if (next.order >= madeBefore) break;
        this.#timers.pop();
        const { callback } = next;
        next.callback = undefined;
        if (callback) this.#lagMs = Math.max(this.#lagMs, nowMs - next.atMs);
        else this.#cancelled--;
        callback?.();
      }
    } catch (error) {
      this.#failed(error);
    }
    this.#arm();
  }
}
