/** The kinds of value in a scenario. Each mistake's message says what would be right. */
import * as z from "zod";
import { type Draft, isMapping, type Mapping, type Path } from "../draft.ts";
import { describePlace, InputError, quote } from "../input-error.ts";
import { suggest } from "../suggest.ts";
import { parseDuration, parseMemory, parseNumber } from "../units.ts";

export const MISTAKES_SHOWN = 5;
/** Compiling a parser costs more than it saves on one scenario. */
const ONCE = { jitless: true };

const wrong = (expected: string, input: unknown) =>
  input === undefined ? `is missing; give ${expected}` : `must be ${expected}, not ${quote(input)}`;

/** A value that `read` understands, or returns undefined for. */
export function field<T>(expected: string, read: (value: unknown) => T | undefined): z.ZodType<T> {
  return z.unknown().transform((input, context) => {
    const value = read(input);
    if (value === undefined) context.issues.push({ code: "custom", input, message: wrong(expected, input) });
    return value as T;
  });
}

const isEndless = (value: unknown) =>
  value === Infinity || (typeof value === "string" && /^(never|forever|off|unlimited)$/i.test(value));
const orEndless = (read: (value: unknown) => number | undefined) => (value: unknown) =>
  isEndless(value) ? Infinity : read(value);
const between = (min: number, max: number) => (input: unknown) => {
  const value = parseNumber(input);
  return value !== undefined && value >= min && value <= max ? value : undefined;
};
const wholeFrom = (min: number) => (input: unknown) => {
  const value = between(min, Infinity)(input);
  return Number.isSafeInteger(value) ? value : undefined;
};
export const readAmount = between(0, Number.MAX_SAFE_INTEGER);

export const duration = field("a duration with its unit, such as 500ms, 15s or 2m", parseDuration);
export const period = field("a duration of 1ms or more, such as 3s", (value) =>
  between(1, Infinity)(parseDuration(value)),
);
export const durationOrNever = field("a duration such as 15s, never or forever", orEndless(parseDuration));
export const memory = field("a size such as 512MB or 2GB", parseMemory);
export const memoryLimit = field("a size such as 512MB or 2GB, or unlimited", orEndless(parseMemory));
export const integer = field("a whole number", wholeFrom(-Infinity));
export const count = field("a whole number, 0 or more", wholeFrom(0));
export const countFromOne = field("a whole number, 1 or more", wholeFrom(1));
export const countLimit = field("a whole number, 0 or more, or unlimited", orEndless(wholeFrom(0)));
export const amount = field("a number, 0 or more", readAmount);
export const amountLimit = field("a number, 0 or more, or unlimited", orEndless(readAmount));
export const number = field("a number", between(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER));
export const fraction = field("a number from 0 to 1", between(0, 1));
export const fractionLimit = field("a number from 0 to 1, or unlimited", orEndless(between(0, 1)));
export const percent = field("a number from 0 to 100", between(0, 100));
export const flag = field("true or false", (value) => (typeof value === "boolean" ? value : undefined));
export const text = field("text", (value) =>
  typeof value === "string" || typeof value === "number" ? String(value) : undefined,
);
export const name = text.refine((value) => /^[^\p{Cc}]{1,1000}$/u.test(value), {
  error: "must be a name of 1 to 1000 characters, with no control characters",
});
export const scalar = field("text, a number, true or false", (value) =>
  typeof value === "string" || typeof value === "number" || typeof value === "boolean" ? value : undefined,
);

export function oneOf<const Word extends string>(...words: Word[]): z.ZodType<Word> {
  const expected = `${words.slice(0, -1).join(", ")} or ${words.at(-1)}`;
  return field(expected, (value) => words.find((word) => word.toLowerCase() === String(value).toLowerCase()));
}

/** Stops after the mistakes that can be shown. Zod's own collections keep every one, and overflow the stack with them. */
function readEach<Key extends string | number, T>(
  entries: Iterable<[Key, unknown]>,
  schema: z.ZodType<T>,
  { issues }: z.RefinementCtx,
): [Key, T][] {
  const read: [Key, T][] = [];
  for (const [key, input] of entries) {
    const { data, error } = schema.safeParse(input, ONCE);
    if (!error) read.push([key, data]);
    else
      for (const issue of error.issues) issues.push({ ...issue, path: [key, ...issue.path], input } as never);
    if (issues.length >= MISTAKES_SHOWN) break;
  }
  return read;
}

/** One item may stand without brackets. */
export const list = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z.unknown().transform((input, context) => {
    const items = Array.isArray(input) ? input : input === null ? [] : [input];
    return readEach(items.entries(), item, context).map(([, value]) => value);
  });

/** A mapping whose keys the user picks. */
export const dictionary = <T>(value: z.ZodType<T>): z.ZodType<Map<string, T>> =>
  z.unknown().transform((input, context) => {
    if (isMapping(input)) return new Map(readEach(Object.entries(input), value, context));
    if (input !== null)
      context.issues.push({ code: "custom", input, message: wrong("a mapping of names to values", input) });
    return new Map();
  });

export const record = <T>(value: z.ZodType<T>) =>
  dictionary(value).transform((entries) => Object.fromEntries(entries));

/** In YAML a duration carries its unit, so the model's `graceMs` is spelt `grace`. */
export const spelling = (key: string) => key.replace(/Ms$/, "");

type Shape = Record<string, z.ZodType>;
type Parsed<S extends Shape> = { [Key in keyof S]: z.output<S[Key]> };

/** A mapping with fixed keys, given here as the model names them. `expand` reads a short form. */
export function section<S extends Shape>(shape: S, expand?: (short: unknown) => Mapping) {
  const keys = Object.keys(shape).map((key) => [key, spelling(key)] as const);
  const known = keys.map(([, spelt]) => spelt);
  const spelt = z.strictObject(Object.fromEntries(keys.map(([key, spelt]) => [spelt, shape[key]])), {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `unknown key; ${adviceOn(spelling(issue.keys[0] ?? ""), shape)}`
        : wrong(`a mapping with keys such as ${known.slice(0, 3).join(", ")}`, issue.input),
  });
  const rename = (parsed: Mapping) => {
    const renamed: Mapping = {};
    for (const [key, spelt] of keys) if (parsed[spelt] !== undefined) renamed[key] = parsed[spelt];
    return renamed as Parsed<S>;
  };
  const prepare = (input: unknown) =>
    input === null ? {} : expand && !isMapping(input) ? expand(input) : input;
  const schema = z.preprocess(prepare, spelt).transform(rename) as z.ZodType<Parsed<S>>;
  SHAPES.set(schema, shape);
  return schema;
}

const SHAPES = new WeakMap<z.ZodType, Shape>();

/** The keys of a section, whether or not it is optional or has a default. */
function shapeOf(schema: z.ZodType): Shape | undefined {
  const { innerType } = schema.def as { innerType?: z.ZodType };
  return innerType ? shapeOf(innerType) : SHAPES.get(schema);
}

/** A key that is spelt right may be one level too high. */
function adviceOn(typed: string, shape: Shape): string {
  const keysOf = (inner: Shape = {}) => Object.keys(inner).map(spelling);
  const [holder] = Object.entries(shape).find(([, inner]) => keysOf(shapeOf(inner)).includes(typed)) ?? [];
  return holder ? `it goes under ${holder}, as ${holder}.${typed}` : suggest(typed, keysOf(shape));
}

/** Picks the schema by looking at the value, so that a mistake is reported against that one alone. */
export function chosen<T>(choose: (input: unknown) => z.ZodType<T>): z.ZodType<T> {
  return z.unknown().transform((input, context) => {
    const result = choose(input).safeParse(input, ONCE);
    for (const issue of result.error?.issues ?? []) context.issues.push({ ...issue, input } as never);
    return result.data as T;
  });
}

export const memoryAlone = (short: unknown) => ({ memory: short });

/** Reads the part of a draft at `at`, or throws its first few mistakes. */
export function readPart<T>(schema: z.ZodType<T>, draft: Draft, at: Path = []): T {
  const result = schema.safeParse(draft.get(at), ONCE);
  if (result.success) return result.data;
  // A misspelt key comes first: it is often why another is missing.
  const mistakes = result.error.issues
    .map((issue) => ({ issue, unknown: issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [] }))
    .sort((a, b) => b.unknown.length - a.unknown.length)
    .slice(0, MISTAKES_SHOWN)
    .map(({ issue, unknown }) => {
      const source = draft.sourceOf([...at, ...(issue.path as Path), ...unknown]);
      return `${describePlace(source)}: ${issue.message}`;
    });
  throw new InputError(mistakes.join("\n"));
}
