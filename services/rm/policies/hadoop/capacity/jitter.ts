import { fraction, mix, mixText } from "../../../../../shared/runtime/random.ts";

/** Measured on a real ResourceManager at the default interval. */
const SLOW_CHANCE = 1 / 3;

/**
 * Hadoop reads the clock after a round has picked its victims. If that round is slower than the one at the very
 * end of their wait, the wait is a moment short, and the kill slips by a whole interval.
 */
export class Jitter {
  private readonly seed: number;
  private firstWarningMs: number | undefined;

  constructor(seed: number) {
    this.seed = mixText(seed, "monitor");
  }

  warned(nowMs: number): void {
    this.firstWarningMs ??= nowMs;
  }

  /** The first round that picks anything runs code that Java has yet to load. */
  wasSlow(roundMs: number): boolean {
    return roundMs === this.firstWarningMs || fraction(mix(this.seed, roundMs)) < SLOW_CHANCE;
  }
}
