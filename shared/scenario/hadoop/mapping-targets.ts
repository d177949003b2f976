import { type Draft, isMapping, type Mapping } from "../draft.ts";
import { InputError } from "../input-error.ts";
import type { Source } from "../model.ts";
import { suggest } from "../suggest.ts";

interface Target {
  isLeaf: boolean;
  createsQueues: boolean;
}

/** The queues that a mapping may name. Hadoop refuses a file with a mapping that could never place an app. */
export class MappingTargets {
  readonly #byPath = new Map<string, Target>();
  readonly #pathsByName = new Map<string, string[]>();

  constructor(draft: Draft) {
    const visit = (name: string, path: string, { queues, template }: Mapping) => {
      this.#byPath.set(path, { isLeaf: !queues && !template, createsQueues: Boolean(template) });
      this.#pathsByName.get(name)?.push(path) ?? this.#pathsByName.set(name, [path]);
      for (const [child, settings] of Object.entries(queues ?? {})) {
        if (isMapping(settings)) visit(child, `${path}.${child}`, settings);
      }
    };
    const [queues, template] = [
      draft.get(["scheduler", "queues"]),
      draft.get(["scheduler", "root", "template"]),
    ];
    if (queues) visit("root", "root", { queues, template });
  }

  /** The target, from the root if it starts with a queue's name. `isSure` if it is a leaf that always exists. */
  resolve(target: string, source: Source): { queue: string; isSure: boolean } {
    const [first = "", ...rest] = target.split(".");
    if (first.includes("%") || this.#byPath.size === 0) return { queue: target, isSure: false };
    const refuse = (problem: string) =>
      new InputError(`a mapping to ${target} cannot work: ${problem}`, source);
    const [start, other] = first === "root" ? [first] : (this.#pathsByName.get(first) ?? []);
    if (other) throw refuse(`both ${start} and ${other} are named ${first}; give the full path`);
    if (!start)
      throw refuse(`there is no queue ${first}; ${suggest(first, [...this.#pathsByName.keys()].slice(1))}`);

    const queue = [start, ...rest].join(".");
    let path = start;
    for (const name of rest) {
      const { isLeaf, createsQueues } = this.#byPath.get(path) ?? {};
      if (isLeaf) throw refuse(`${path} is a leaf`);
      if (name.includes("%") || (createsQueues && !this.#byPath.has(`${path}.${name}`)))
        return { queue, isSure: false };
      if (!this.#byPath.has(`${path}.${name}`))
        throw refuse(`${path} has no queue ${name}, and creates none`);
      path = `${path}.${name}`;
    }
    if (!this.#byPath.get(path)?.isLeaf) throw refuse(`${path} is a parent; name a leaf`);
    return { queue, isSure: true };
  }
}
