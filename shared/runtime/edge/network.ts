/** Partitions and network faults: what becomes of a message between two addresses. */
import { type Address, RUNNER } from "../../protocol/ids.ts";
import { NONE } from "../../protocol/lists.ts";
import { fraction, mix, mixText } from "../random.ts";
import { RuleBook } from "./rule-book.ts";

/** The peer that the journal and the store are, as far as rules go. */
export const STORE = "store";

/** An address, or the start of some addresses followed by `*`. */
export type AddressPattern = string;

/** Plain data, so that it can be sent to other processes. */
export interface NetworkRule {
  /** The same each time that the rule is sent. */
  readonly id: number;
  readonly targets: readonly AddressPattern[];
  /** The other end of the link. `others` is whoever is not a target. */
  readonly peers: readonly AddressPattern[] | "others";
  /** Only messages into, or only out of, the targets. */
  readonly oneWay?: "in" | "out" | undefined;
  readonly call?: string | undefined;
  readonly only?: "request" | "reply" | undefined;
  /** Only the first so many messages that it covers, in each process. */
  readonly times?: number | undefined;
  readonly drop: number;
  readonly duplicate: number;
  readonly delayMs: number;
  readonly jitterMs: number;
}

export interface Passage {
  readonly from: Address;
  readonly to: Address;
  readonly kind: "request" | "reply";
  readonly call: string;
}

/** The delay of each copy that arrives. */
export type Arrivals = readonly number[];

export const UNTOUCHED: Arrivals = [0];

export class Network {
  /** Undefined while there are no rules. */
  #book: RuleBook | undefined;
  readonly #seed: number;
  readonly #uses = new Map<number, number>();

  constructor(seed: number) {
    this.#seed = mix(1, seed);
  }

  get faulty(): boolean {
    return this.#book !== undefined;
  }

  enforce(rules: readonly NetworkRule[]): void {
    this.#book = rules.length > 0 ? new RuleBook(rules) : undefined;
  }

  /** Whether any rule covers either direction of a link. */
  touches(one: Address, other: Address): boolean {
    return this.#covering(one, other).length > 0 || this.#covering(other, one).length > 0;
  }

  /** `draw` counts the draws made at this end in this millisecond, and is called only if a rule applies. */
  arrivals(passage: Passage, nowMs: number, draw: () => number): Arrivals {
    let arrivals = UNTOUCHED;
    for (const rule of this.#covering(passage.from, passage.to)) {
      if (!applies(rule, passage) || this.#isSpent(rule)) continue;
      const link = mixText(mixText(this.#seed, passage.from), passage.to);
      arrivals = disturb(arrivals, rule, mix(mix(link, nowMs), draw()));
    }
    return arrivals;
  }

  #covering(from: Address, to: Address): readonly NetworkRule[] {
    return this.#book && from !== RUNNER && to !== RUNNER ? this.#book.covering(from, to) : NONE;
  }

  #isSpent({ id, times }: NetworkRule): boolean {
    if (times === undefined) return false;
    const uses = this.#uses.get(id) ?? 0;
    this.#uses.set(id, uses + 1);
    return uses >= times;
  }
}

function disturb(arrivals: Arrivals, rule: NetworkRule, hash: number): Arrivals {
  const chance = (purpose: number) => fraction(mix(hash, purpose));
  if (chance(0) < rule.drop) return [];
  const copies = chance(1) < rule.duplicate ? [...arrivals, ...arrivals.slice(0, 1)] : arrivals;
  return copies.map((delayMs, copy) => delayMs + rule.delayMs + Math.floor(chance(2 + copy) * rule.jitterMs));
}

function applies(rule: NetworkRule, { kind, call }: Passage): boolean {
  return (rule.call ?? call) === call && (rule.only ?? kind) === kind;
}
