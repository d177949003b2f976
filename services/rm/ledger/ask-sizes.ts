import type { Resource } from "../../../shared/protocol/resource.ts";

/** The least of some numbers that come and go, few of which differ. */
class Least {
  value = Infinity;
  readonly #counts = new Map<number, number>();

  change(number: number, sign: 1 | -1): void {
    const count = (this.#counts.get(number) ?? 0) + sign;
    if (count > 0) this.#counts.set(number, count);
    else this.#counts.delete(number);
    if (count > 0) this.value = Math.min(this.value, number);
    else if (number === this.value)
      this.value = [...this.#counts.keys()].reduce((a, b) => Math.min(a, b), Infinity);
  }
}

/** The sizes of a partition's asks, or a leaf's. */
export class AskSizes {
  count = 0;
  readonly #memory = new Least();
  readonly #vcores = new Least();

  change({ memory, vcores }: Resource, sign: 1 | -1): void {
    this.count += sign;
    this.#memory.change(memory, sign);
    this.#vcores.change(vcores, sign);
  }

  /** None is smaller, in either resource. */
  get least(): Resource {
    return { memory: this.#memory.value, vcores: this.#vcores.value };
  }

  /** False only if none of them fits. */
  mayFit({ memory, vcores }: Resource): boolean {
    return this.#memory.value <= memory && this.#vcores.value <= vcores;
  }
}
