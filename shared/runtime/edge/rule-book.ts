import type { Address } from "../../protocol/ids.ts";
import { appended, NONE } from "../../protocol/lists.ts";
import type { AddressPattern, NetworkRule } from "./network.ts";

const isWild = (pattern: AddressPattern) => pattern.endsWith("*");

class Addresses {
  readonly exact: ReadonlySet<Address>;
  readonly prefixes: readonly string[];

  constructor(patterns: readonly AddressPattern[]) {
    this.exact = new Set(patterns.filter((pattern) => !isWild(pattern)));
    this.prefixes = patterns.filter(isWild).map((pattern) => pattern.slice(0, -1));
  }

  has(address: Address): boolean {
    return this.exact.has(address) || this.prefixes.some((prefix) => address.startsWith(prefix));
  }
}

interface Entry {
  readonly index: number;
  readonly rule: NetworkRule;
  readonly targets: Addresses;
  /** Undefined for whoever is not a target. */
  readonly peers: Addresses | undefined;
}

const joins = ({ targets, peers }: Entry, target: Address, peer: Address) =>
  targets.has(target) && (peers ? peers.has(peer) : !targets.has(peer));

/** The rules in force, by target, so that a message meets only those that could concern it. */
export class RuleBook {
  readonly #byTarget = new Map<Address, Entry[]>();
  readonly #byPrefix = new Map<string, Entry[]>();
  readonly #prefixLengths = new Set<number>();

  constructor(rules: readonly NetworkRule[]) {
    for (const [index, rule] of rules.entries()) {
      const targets = new Addresses(rule.targets);
      const entry = {
        index,
        rule,
        targets,
        peers: rule.peers === "others" ? undefined : new Addresses(rule.peers),
      };
      for (const target of targets.exact)
        this.#byTarget.set(target, appended(this.#byTarget.get(target), entry));
      for (const prefix of targets.prefixes) {
        this.#byPrefix.set(prefix, appended(this.#byPrefix.get(prefix), entry));
        this.#prefixLengths.add(prefix.length);
      }
    }
  }

  /** Those that cover this direction of the link, in the order that they were given. */
  covering(from: Address, to: Address): NetworkRule[] {
    const found = this.#targeting(from).concat(this.#targeting(to));
    const entries = found.length > 1 ? [...new Set(found)].sort((a, b) => a.index - b.index) : found;
    const covers = (entry: Entry) =>
      (entry.rule.oneWay !== "in" && joins(entry, from, to)) ||
      (entry.rule.oneWay !== "out" && joins(entry, to, from));
    return entries.filter(covers).map(({ rule }) => rule);
  }

  #targeting(address: Address): Entry[] {
    let entries: Entry[] = this.#byTarget.get(address) ?? NONE;
    for (const length of this.#prefixLengths) {
      const more = this.#byPrefix.get(address.slice(0, length));
      if (more) entries = entries.concat(more);
    }
    return entries;
  }
}
