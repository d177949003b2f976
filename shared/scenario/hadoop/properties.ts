import { ownValue } from "../../own-value.ts";
import { InputError } from "../input-error.ts";
import { checkLimit } from "../limits.ts";
import type { Source } from "../model.ts";
import type { Element } from "./xml.ts";

export interface Property {
  value: string;
  source: Source;
}

const VARIABLE = /\$\{([^}$\s]+)\}/g;

/** Hadoop's `Configuration`: the last value of a key wins, unless an earlier one is final. */
export class Properties {
  readonly #entries = new Map<string, Property>();
  readonly #final = new Set<string>();
  /** Every key that was looked for, whether or not it is set. */
  readonly asked = new Set<string>();

  addFile(element: Element): void {
    for (const child of element.children) {
      if (child.name === "configuration") this.addFile(child);
      else if (child.name === "property") this.#addProperty(child);
    }
  }

  /** A key from the scenario or the command line, which wins even over a final one. */
  override(key: string, property: Property): void {
    this.#entries.set(key, property);
    this.#final.add(key);
  }

  keys(): string[] {
    return [...this.#entries.keys()];
  }

  has(key: string): boolean {
    return this.#entries.has(key);
  }

  /** With `${variables}` replaced, unless it is wanted as written. */
  get(key: string, { asWritten = false } = {}): Property | undefined {
    this.asked.add(key);
    const property = this.#entries.get(key);
    return property && !asWritten ? { ...property, value: this.#expand(property) } : property;
  }

  /** The keys that are set and that nothing looked for. */
  unread(): Source[] {
    return [...this.#entries].filter(([key]) => !this.asked.has(key)).map(([, { source }]) => source);
  }

  #addProperty({ children, attributes, file, line }: Element) {
    const part = (tag: string) => children.findLast(({ name }) => name === tag)?.text ?? attributes[tag];
    const key = part("name")?.trim();
    const value = part("value");
    // As in Hadoop, an empty value sets nothing, while a single space is a value.
    if (!key || this.#final.has(key)) return;
    if (value) this.#entries.set(key, { value, source: { key, file, line } });
    if (part("final")?.trim() === "true") this.#final.add(key);
  }

  #expand({ value, source }: Property): string {
    let expanded = value;
    for (let substitutions = 1; ; substitutions++) {
      const [variable] = expanded.matchAll(VARIABLE);
      if (!variable) return expanded;
      const [written, name = ""] = variable;
      const replacement = this.#variable(name);
      if (replacement === undefined) {
        throw new InputError(`${written} is not defined; define it, or pass --set set.${name}=VALUE`, source);
      }
      checkLimit("substitutions", substitutions, source);
      expanded = expanded.replace(written, () => replacement);
      checkLimit("lineBytes", expanded.length, source);
    }
  }

  #variable(name: string): string | undefined {
    this.asked.add(name);
    const [, variable, orIfEmpty, fallback] = /^env\.(\w+)(?:(:?)-(.*))?$/.exec(name) ?? [];
    const set = this.#entries.get(name)?.value;
    if (set !== undefined || !variable) return set;
    const value = ownValue(process.env, variable);
    return orIfEmpty ? value || fallback : (value ?? fallback);
  }
}
