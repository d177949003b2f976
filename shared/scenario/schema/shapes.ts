/** What events and summaries can hold, as data, so that a pattern that could never match is refused. */
import type { RefinementCtx } from "zod";
import { ownValue } from "../../own-value.ts";
import { isMapping, type Mapping, type Path } from "../draft.ts";
import { quote } from "../input-error.ts";
import { suggest } from "../suggest.ts";
import { parseNumber } from "../units.ts";
import { MISTAKES_SHOWN } from "./fields.ts";

export interface Words<Word> {
  words: readonly Word[];
  /** Never set. It makes the compiler refuse too few words as well as too many. */
  exactly?: (word: Word) => void;
}

export const words = <const List extends readonly string[]>(...words: List): Words<List[number]> => ({
  words,
});

export type Scalar = "number" | "text" | "flag" | { words: readonly string[] };
export type Shape = Scalar | { listOf: Shape } | { byName: Shape } | { keys: Record<string, Shape> };

/** The one shape that describes a type. A table that satisfies it cannot drift from that type. */
export type ShapeOf<T> = [T] extends [number]
  ? "number"
  : [T] extends [boolean]
    ? "flag"
    : string extends T
      ? "text"
      : [T] extends [string]
        ? Words<T>
        : T extends (infer Entry)[]
          ? { listOf: ShapeOf<Entry> }
          : string extends keyof T
            ? { byName: ShapeOf<T[keyof T]> }
            : { keys: KeysOf<T> };

export type KeysOf<T> = { [Key in keyof T]-?: ShapeOf<NonNullable<T[Key]>> };

export interface Mistake {
  path: Path;
  message: string;
}

const SCALARS = {
  number: ["number", "a number"],
  text: ["string", "text"],
  flag: ["boolean", "true or false"],
} as const;

/** Why a value could never equal one of this shape. */
export function scalarProblem(value: unknown, shape: Scalar): string | undefined {
  if (typeof shape !== "string") {
    if (shape.words.some((word) => word === value)) return undefined;
    return `is never ${quote(value)}; ${suggest(String(value), shape.words)}`;
  }
  const [type, expected] = SCALARS[shape];
  return typeof value === type ? undefined : `must be ${expected}, not ${quote(value)}`;
}

/** The pattern, with text read as a number wherever the shape wants one, or a count. */
export function withNumbersRead(pattern: unknown, shape: Shape | undefined): unknown {
  const entry = typeof shape === "object" && "listOf" in shape ? shape.listOf : undefined;
  const isNumeric = shape === "number" || entry !== undefined;
  if (Array.isArray(pattern)) return pattern.map((one) => withNumbersRead(one, entry));
  if (!isMapping(pattern)) return (isNumeric ? parseNumber(pattern) : undefined) ?? pattern;
  return Object.fromEntries(
    Object.entries(pattern).map(([key, one]) => [
      key,
      withNumbersRead(one, isNumeric ? "number" : shapeAt(shape, key)),
    ]),
  );
}

function shapeAt(shape: Shape | undefined, key: string): Shape | undefined {
  if (typeof shape !== "object") return undefined;
  if ("byName" in shape) return shape.byName;
  return "keys" in shape ? ownValue(shape.keys, key) : undefined;
}

/** What is wrong with a pattern for values of this shape. Null asks for a value to be absent. */
export function* mistakesIn(pattern: unknown, shape: Shape, path: Path = []): Iterable<Mistake> {
  if (pattern === null) return;
  if (shape === "number" && isMapping(pattern)) yield* mistakesIn(pattern, RANGE, path);
  else if (typeof shape === "string" || "words" in shape) {
    const message = scalarProblem(pattern, shape);
    if (message) yield { path, message };
  } else if ("listOf" in shape) yield* mistakesInList(pattern, shape.listOf, path);
  else if (!isMapping(pattern)) yield { path, message: `must be a mapping, not ${quote(pattern)}` };
  else if ("byName" in shape) {
    for (const key of Object.keys(pattern)) yield* mistakesIn(pattern[key], shape.byName, [...path, key]);
  } else yield* mistakesInKeys(pattern, shape.keys, path);
}

const RANGE: Shape = { keys: { min: "number", max: "number" } };

function* mistakesInKeys(pattern: Mapping, keys: Record<string, Shape>, path: Path): Iterable<Mistake> {
  for (const key of Object.keys(pattern)) {
    const known = ownValue(keys, key);
    if (known) yield* mistakesIn(pattern[key], known, [...path, key]);
    else yield { path: [...path, key], message: `unknown key; ${suggest(key, Object.keys(keys))}` };
  }
}

/** A number or a range counts the entries, and a bare word stands for an entry's rule. */
function* mistakesInList(pattern: unknown, entry: Shape, path: Path): Iterable<Mistake> {
  if (Array.isArray(pattern)) {
    const rule = typeof entry !== "string" && "keys" in entry && entry.keys.rule;
    for (const [index, one] of pattern.entries())
      yield* mistakesIn(one, (typeof one === "string" && rule) || entry, [...path, index]);
  } else if (typeof pattern === "number" || isMapping(pattern)) yield* mistakesIn(pattern, "number", path);
  else yield { path, message: `must be a list or a count, not ${quote(pattern)}` };
}

/** Takes only as many as can be shown, since each suggestion is a search. */
export function report(mistakes: Iterable<Mistake>, context: RefinementCtx): void {
  for (const { path, message } of mistakes) {
    context.addIssue({ code: "custom", path: [...path], message });
    if (context.issues.length >= MISTAKES_SHOWN) return;
  }
}
