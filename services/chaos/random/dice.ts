import { fraction, mix, mixText } from "../../../shared/runtime/random.ts";

/** A seeded stream of choices. Each purpose has its own, so that changing one leaves the others alone. */
export class Dice {
  readonly #stream: number;
  #throws = 0;

  constructor(seed: number, purpose: string) {
    this.#stream = mixText(mix(2, seed), purpose);
  }

  /** Both ends are included. */
  between(min: number, max: number): number {
    return min + Math.floor(this.#next() * (max - min + 1));
  }

  chance(probability: number): boolean {
    return this.#next() < probability;
  }

  /** Repeat a choice to make it likelier. */
  pick<const Choice>(choices: readonly Choice[]): Choice {
    return choices[this.between(0, choices.length - 1)] as Choice;
  }

  maybe<Value>(probability: number, value: Value): Value | undefined {
    return this.chance(probability) ? value : undefined;
  }

  several<Item>(min: number, max: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: this.between(min, max) }, (_, index) => make(index));
  }

  #next(): number {
    return fraction(mix(this.#stream, this.#throws++));
  }
}
