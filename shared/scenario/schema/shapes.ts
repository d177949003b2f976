/** What events and summaries can hold, as data, so that a pattern that could never match is refused. */
import { isMapping, type Path } from "../draft.ts";
import { quote } from "../input-error.ts";
import { suggest } from "../suggest.ts";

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

/** What is wrong with a pattern for values of this shape. Null asks for a value to be absent. */
export function mistakesIn(pattern: unknown, shape: Shape, path: Path = []): Mistake[] {
  if (pattern === null) return [];
  if (shape === "number" && isMapping(pattern)) return mistakesIn(pattern, RANGE, path);
  if (typeof shape === "string" || "words" in shape) {
    const message = scalarProblem(pattern, shape);
    return message ? [{ path, message }] : [];
  }
  if ("listOf" in shape) return mistakesInList(pattern, shape.listOf, path);
  if (!isMapping(pattern)) return [{ path, message: `must be a mapping, not ${quote(pattern)}` }];
  return Object.entries(pattern).flatMap(([key, inner]) => {
    if ("byName" in shape) return mistakesIn(inner, shape.byName, [...path, key]);
    const known = Object.hasOwn(shape.keys, key) && shape.keys[key];
    if (known) return mistakesIn(inner, known, [...path, key]);
    return [{ path: [...path, key], message: `unknown key; ${suggest(key, Object.keys(shape.keys))}` }];
  });
}

const RANGE: Shape = { keys: { min: "number", max: "number" } };

/** A number or a range counts the entries, and a bare word stands for an entry's rule. */
function mistakesInList(pattern: unknown, entry: Shape, path: Path): Mistake[] {
  if (typeof pattern === "number" || isMapping(pattern)) return mistakesIn(pattern, "number", path);
  if (!Array.isArray(pattern)) return [{ path, message: `must be a list or a count, not ${quote(pattern)}` }];
  const rule = typeof entry !== "string" && "keys" in entry && entry.keys.rule;
  return pattern.flatMap((one, index) =>
    mistakesIn(one, (typeof one === "string" && rule) || entry, [...path, index]),
  );
}
