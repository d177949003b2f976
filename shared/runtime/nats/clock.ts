/** Scenario time on the wall clock, and the timers that run on it. */
import type { Timer } from "../actor.ts";
import { Agenda } from "./agenda.ts";

const { timeOrigin } = performance;

/** Unix time that never steps back. */
export const unixMs = (): number => timeOrigin + performance.now();

/** How far ahead of ours another process's clock is believed to be. */
const MOST_SKEW_WALL_MS = 1000;
const LONGEST_SLEEP_WALL_MS = 60_000;

/** It stands at 0, and fires nothing, until it is started. It stands still again at `untilMs`. */
export class Clock {
  readonly speed: number;
  readonly #untilMs: number;
  readonly #failed: (error: unknown) => void;
  #zeroUnixMs = Infinity;
  #latestMs = 0;
  #lagMs = 0;
  readonly #agenda = new Agenda();
  /** The time that the running timer was set for. */
  #firingMs: number | undefined;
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

  /** The time as of the last reading, which every step makes. */
  get latestMs(): number {
    return this.#latestMs;
  }

  /** When what is being done now should have been done. */
  get dueMs(): number {
    return this.#firingMs ?? this.#latestMs;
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

  /** Something that was due then has just been done. */
  noteLag(dueMs: number): void {
    this.#lagMs = Math.max(this.#lagMs, this.#latestMs - dueMs);
  }

  /** How late the latest timer or message has been since this was last asked. */
  takeLagMs(): number {
    const lagMs = this.#lagMs;
    this.#lagMs = 0;
    return lagMs;
  }

  at(atMs: number, callback: () => void): Timer {
    const timer = this.#agenda.add(atMs, callback);
    if (atMs < this.#wakeAtMs) this.#arm();
    return timer;
  }

  #exactMs(): number {
    return (unixMs() - this.#zeroUnixMs) * this.speed;
  }

  #arm(): void {
    clearTimeout(this.#sleep);
    this.#wakeAtMs = this.#agenda.nextMs;
    if (this.#zeroUnixMs === Infinity || this.#wakeAtMs > this.#untilMs) return;
    const sleepMs = Math.min((this.#wakeAtMs - this.#exactMs()) / this.speed, LONGEST_SLEEP_WALL_MS);
    // Node reads its sockets between a timeout and an immediate, so input goes before overdue timers.
    this.#sleep = setTimeout(() => setImmediate(() => this.#fire()), Math.max(1, Math.ceil(sleepMs)));
  }

  #fire(): void {
    if (this.#zeroUnixMs === Infinity) return;
    this.#wakeAtMs = -Infinity;
    try {
      this.#agenda.takeThrough(this.now(), (atMs, callback) => {
        this.#firingMs = atMs;
        callback();
        this.noteLag(atMs);
      });
    } catch (error) {
      this.#failed(error);
    }
    this.#firingMs = undefined;
    this.#arm();
  }
}
