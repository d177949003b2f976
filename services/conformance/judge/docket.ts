import type { Level, RuleNumber } from "../rules.ts";
import type { Seen, Situation } from "./wire.ts";

export interface Charge {
  readonly rule: RuleNumber;
  readonly level: Level;
  readonly message: string;
  readonly evidence: readonly (Seen | undefined)[];
}

/** A duty lapses after this many heartbeats, so an AM on a slow machine loses nothing. */
export const CALLS_TO_COMPLY = 10;

/** What has arisen in one case, what the AM has broken, and what it has yet to do. */
export class Docket {
  readonly arisen = new Set<Situation>();
  /** The first breach of each rule at each level. */
  readonly breaches: Charge[] = [];
  /** The heartbeats answered so far. */
  calls = 0;
  nowMs = 0;
  /** When anything but an empty heartbeat last happened. */
  stirred = { calls: 0, nowMs: 0 };
  readonly #duties = new Map<string, { charge: Charge; calls: number; nowMs: number }>();
  readonly #complyMs: number;

  constructor(complyMs: number) {
    this.#complyMs = complyMs;
  }

  get owesNothing(): boolean {
    return this.#duties.size === 0;
  }

  stir(): void {
    this.stirred = { calls: this.calls, nowMs: this.nowMs };
  }

  must(rule: RuleNumber, message: string, ...evidence: Charge["evidence"]): void {
    this.breach({ rule, level: "must", message, evidence });
  }

  should(rule: RuleNumber, message: string, ...evidence: Charge["evidence"]): void {
    this.breach({ rule, level: "should", message, evidence });
  }

  breach(charge: Charge): void {
    if (this.breaches.some(({ rule, level }) => rule === charge.rule && level === charge.level)) return;
    this.breaches.push(charge);
  }

  /** The charge becomes a breach unless it is discharged in time. Owing it again changes nothing. */
  owe(key: string, charge: Charge): void {
    if (!this.#duties.has(key)) this.#duties.set(key, { charge, calls: this.calls, nowMs: this.nowMs });
  }

  owed(key: string): Charge | undefined {
    return this.#duties.get(key)?.charge;
  }

  discharge(key: string): void {
    this.#duties.delete(key);
  }

  dischargeAll(): void {
    this.#duties.clear();
  }

  /** Whether the AM has had both the calls and the time to act since then. */
  hasWaited(since: { calls: number; nowMs: number }): boolean {
    return this.calls - since.calls >= CALLS_TO_COMPLY && this.nowMs - since.nowMs >= this.#complyMs;
  }

  callInOverdue(): void {
    for (const [key, duty] of this.#duties) {
      if (!this.hasWaited(duty)) continue;
      this.#duties.delete(key);
      this.breach(duty.charge);
    }
  }
}
