import { InputError } from "./input-error.ts";
import { checkLimit } from "./limits.ts";
import type { Source } from "./model.ts";

export type Path = readonly (string | number)[];
export type Mapping = Record<string, unknown>;
/** Finds where the value at a path was written. */
export type Locate = (path: Path) => Source;

export const isMapping = (value: unknown): value is Mapping =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** With no prototype, so that any name a user picks is an ordinary key. */
export const emptyMapping = (): Mapping => Object.create(null);

const keyOf = (path: Path) => path.join("\0");

/**
 * A scenario in its YAML shape, put together from files and flags. Later values replace earlier ones,
 * mappings merge, and each value remembers where it came from.
 */
export class Draft {
  readonly document = emptyMapping();
  readonly #origins = new Map<string, Locate>();

  /** The path must not lead into a list. */
  put(path: Path, value: unknown, origin: Source | Locate): this {
    checkLimit("nesting", path.length);
    const locate = typeof origin === "function" ? origin : () => origin;
    if (isMapping(value)) {
      this.#mappingAt(path, locate);
      for (const key of Object.keys(value)) this.put([...path, key], value[key], locate);
    } else if (value !== undefined) {
      this.#mappingAt(path.slice(0, -1), locate)[String(path.at(-1))] = value;
      this.#origins.set(keyOf(path), locate);
    }
    return this;
  }

  /** Replaces a list with a copy in which only the value at `changed` is new. */
  change(list: Path, copy: unknown, changed: Path, source: Source): void {
    this.#mappingAt(list.slice(0, -1), () => source)[String(list.at(-1))] = copy;
    this.#origins.set(keyOf(changed), () => source);
  }

  /** Lays another draft, or the part of it at `from`, over this one. */
  overlay(other: Draft, from: Path = [], to: Path = from): this {
    return this.put(to, other.get(from), (path) => other.sourceOf([...from, ...path.slice(to.length)]));
  }

  /** A draft of just the values whose source passes the test. */
  only(wanted: (source: Source) => boolean): Draft {
    const kept = new Draft();
    const visit = (value: unknown, path: Path) => {
      if (isMapping(value)) for (const key of Object.keys(value)) visit(value[key], [...path, key]);
      else if (wanted(this.sourceOf(path))) kept.overlay(this, path);
    };
    visit(this.document, []);
    return kept;
  }

  get(path: Path): unknown {
    let value: unknown = this.document;
    for (const key of path) {
      if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
      value = (value as Mapping)[key];
    }
    return value;
  }

  remove(path: Path): void {
    const parent = this.get(path.slice(0, -1));
    if (isMapping(parent)) delete parent[String(path.at(-1))];
  }

  /** For a value that is missing, the nearest thing around it. */
  sourceOf(path: Path): Source {
    for (let length = path.length; length >= 0; length--) {
      const locate = this.#origins.get(keyOf(path.slice(0, length)));
      if (locate) return locate(path);
    }
    return { key: describePath(path), file: "scenario", line: undefined };
  }

  error(path: Path, problem: string): InputError {
    return new InputError(problem, this.sourceOf(path));
  }

  #mappingAt(path: Path, locate: Locate): Mapping {
    if (path.length === 0 && !this.#origins.has("")) this.#origins.set("", locate);
    let mapping = this.document;
    path.forEach((key, index) => {
      const existing = mapping[key];
      const inner = isMapping(existing) ? existing : emptyMapping();
      if (inner !== existing) {
        // `minAllocation: 2GB` is short for its `memory`, which setting its `vcores` must not lose.
        if (typeof existing === "string" && /^[\d. ]+[mgt]i?b?$/i.test(existing)) inner.memory = existing;
        else this.#origins.set(keyOf(path.slice(0, index + 1)), locate);
        mapping[key] = inner;
      }
      mapping = inner;
    });
    return mapping;
  }
}

export const describePath = (path: Path) =>
  path.map((key, index) => (typeof key === "number" ? `[${key}]` : index ? `.${key}` : key)).join("");

/** For values that come from somewhere with no lines, such as a flag or a script's object. */
export const locateIn =
  (file: string): Locate =>
  (path) => ({ key: describePath(path), file, line: undefined });
