/** Ways to make a scenario, in its YAML shape, a little simpler. Some give an invalid one. */
import { formatDuration, parseDuration } from "../../shared/scenario/units.ts";
import { Dice } from "./random/dice.ts";

type Key = string | number;
type Tree = Record<Key, unknown>;

export interface Simplification {
  /** Made on demand: a large scenario has tens of thousands, each as large as itself. */
  make(): object;
  /** If it takes out nodes, apps or faults, how many of them there were. */
  outOf?: number;
}

/** Without these a fault would never heal, or a scenario would be another one. */
const KEPT = new Set<Key>(["format", "seed", "name", "do", "for", "restartAfter", "type", "target"]);
const LOWERED = new Set<Key>(["count", "nth"]);
const MAJOR_LISTS = [["faults"], ["apps"], ["cluster", "nodes"]];

const isTree = (value: unknown): value is Tree => typeof value === "object" && value !== null;

function at(document: object, path: readonly Key[]): unknown {
  return path.reduce((value: unknown, key) => (isTree(value) ? value[key] : undefined), document);
}

/** Undefined takes the key out. */
function replaced(value: unknown, [key, ...rest]: readonly Key[], replacement: unknown): unknown {
  if (key === undefined) return replacement;
  const inner = replaced((value as Tree)[key], rest, replacement);
  if (Array.isArray(value)) return value.with(key as number, inner);
  const entries = Object.entries(value as Tree).map(([name, old]) => [name, name === key ? inner : old]);
  return Object.fromEntries(entries.filter(([, each]) => each !== undefined));
}

/** What to cut from a list: halves first, then quarters, down to single items. */
function* cuts({ length }: readonly unknown[]): Generator<[start: number, size: number]> {
  for (let size = length; size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let start = 0; start < length; start += size) yield [start, size];
  }
}

function* lower(value: number): Generator<number> {
  yield* new Set([1, Math.ceil(value / 2), value - 1].filter((each) => each >= 1 && each < value));
}

/** The boldest come first. */
export function* simplifications(document: object): Generator<Simplification> {
  for (const path of MAJOR_LISTS) {
    const items = at(document, path);
    if (!Array.isArray(items)) continue;
    for (const [start, size] of cuts(items)) {
      const make = () => {
        const rest = items.toSpliced(start, size);
        return renamed(replaced(document, path, rest) as object, items.slice(start, start + size), rest[0]);
      };
      yield { make, outOf: items.length };
    }
  }
  yield* details(document, []);
}

/** The same scenario under another seed, with some of its times and counts moved. */
export function retimed(document: object, seed: number): object {
  const dice = new Dice(seed, "retiming");
  const move = (key: string, value: unknown) => {
    if (key === "nth" && dice.chance(0.5)) return dice.between(1, Number(value));
    if (key === "count" && dice.chance(0.3)) return dice.between(1, 2 * Number(value));
    const ms = key === "at" || key === "duration" ? parseDuration(value) : undefined;
    return ms && dice.chance(0.3) ? formatDuration(dice.between(1, Math.ceil(ms / 500)) * 1000) : value;
  };
  return { ...JSON.parse(JSON.stringify(document), move), seed };
}

/** What named a node or an app that has gone names one that is left. */
function renamed(document: object, gone: unknown[], heir: unknown): object {
  const nameOf = (item: unknown) => (isTree(item) && typeof item.name === "string" ? item.name : undefined);
  const names = new Set(gone.map(nameOf));
  const rename = (key: string, value: unknown) => {
    if (typeof value !== "string") return value;
    const [, role = "", name] = /^([an]m:)?(.*)$/s.exec(value) ?? [];
    return names.has(name) && (role || /^\d+$/.test(key)) ? role + nameOf(heir) : value;
  };
  return JSON.parse(JSON.stringify(document), rename);
}

function* details(document: object, path: readonly Key[]): Generator<Simplification> {
  const value = at(document, path);
  const minor = (where: readonly Key[], replacement: () => unknown) => ({
    make: () => replaced(document, where, replacement()) as object,
  });
  if (Array.isArray(value)) {
    if (path.at(-1) === "tasks")
      for (const cut of cuts(value)) yield minor(path, () => value.toSpliced(...cut));
    for (const index of value.keys()) yield* details(document, [...path, index]);
  } else if (isTree(value)) {
    for (const [key, inner] of Object.entries(value)) {
      if (KEPT.has(key)) continue;
      const inside = [...path, key];
      if (!MAJOR_LISTS.some((list) => list.join().startsWith(inside.join())))
        yield minor(inside, () => undefined);
      if (LOWERED.has(key) && typeof inner === "number")
        for (const less of lower(inner)) yield minor(inside, () => less);
      yield* details(document, inside);
    }
  }
}
