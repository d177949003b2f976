/** Counts that all start again from 0 after each second of wall time. */
export class PerSecond {
  readonly #counts = new Map<string, number>();
  #endsAtWallMs = 0;

  of(key: string): number {
    const wallMs = performance.now();
    if (wallMs >= this.#endsAtWallMs) {
      this.#endsAtWallMs = wallMs + 1000;
      this.#counts.clear();
    }
    return this.#counts.get(key) ?? 0;
  }

  /** Returns the new count. */
  add(key: string, amount: number): number {
    const count = this.of(key) + amount;
    this.#counts.set(key, count);
    return count;
  }
}
