/** The cluster has too much of something under way. Nothing was done, and the caller may try again later. */
export class Overload extends Error {}

/** Bounds how much of something callers may have under way at once. */
export class Allowance {
  readonly #most: number;
  readonly #of: string;
  #taken = 0;

  constructor(most: number, of: string) {
    this.#most = most;
    this.#of = of;
  }

  take(count = 1): void {
    if (this.#taken + count > this.#most)
      throw new Overload(`over the limit of ${this.#most.toLocaleString("en")} ${this.#of}`);
    this.#taken += count;
  }

  giveBack(): void {
    this.#taken--;
  }
}
