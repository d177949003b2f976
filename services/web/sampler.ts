import type { Progress } from "../checker/summary.ts";
import type { QueueSamples, Samples } from "./view.ts";

const FEWEST_SAMPLES = 1000;

/** The queues' figures over time, in bounded memory. */
export class Sampler {
  readonly #mostValues: number;
  readonly #queues = new Map<string, QueueSamples>();
  readonly #totals = { t: [] as number[], savedGbSeconds: [] as number[], lostGbSeconds: [] as number[] };
  /** 1 for each sample that thinning should spare. */
  readonly #precious: number[] = [];
  #spacingMs = 0;

  /** The limit is on samples times queues. */
  constructor(mostValues: number) {
    this.#mostValues = mostValues;
  }

  get full(): boolean {
    return this.#totals.t.length > Math.max(FEWEST_SAMPLES, this.#mostValues / (this.#queues.size + 1));
  }

  /** Whether a sample is worth taking of a state that lasts until then. */
  isDue(untilMs: number): boolean {
    return untilMs >= (this.#totals.t.at(-1) ?? -Infinity) + this.#spacingMs;
  }

  add(t: number, progress: Progress, precious: boolean): void {
    this.#precious.push(Number(precious));
    for (const { path } of progress.queues) {
      if (this.#queues.has(path)) continue;
      const zeros = () => this.#totals.t.map(() => 0);
      this.#queues.set(path, { path, usedMb: zeros(), pendingMb: zeros(), guaranteeMb: zeros() });
    }
    append(this.#totals, this.#queues.values(), t, progress);
  }

  /** Makes the samples coarser, from now on too. The precious ones stay, unless they are over a third. */
  thin(): void {
    const { t } = this.#totals;
    this.#spacingMs = (2 * ((t.at(-1) ?? 0) - (t[0] ?? 0))) / t.length;
    // Keeps, for each tick of an even grid, the sample that was in force then.
    const tick = (index: number) => Math.ceil((t[index] ?? Infinity) / this.#spacingMs);
    const spare = this.#precious.filter(Boolean).length <= t.length / 3;
    const kept = t.map((_, index) => tick(index) < tick(index + 1) || (spare && this.#precious[index]));
    for (const column of this.#columns()) {
      column.length = column.reduce((length, value, index) => {
        column[length] = value;
        return kept[index] ? length + 1 : length;
      }, 0);
    }
  }

  /** Halves the samples by dropping the older ones, and returns the time of the first that is left. */
  forgetHalf(): number {
    const half = this.#totals.t.length >> 1;
    for (const column of this.#columns()) column.splice(0, half);
    return this.#totals.t[0] ?? 0;
  }

  /** A copy, in which the present state is drawn out from one moment to another. */
  samples(progress: Progress, sinceMs: number, nowMs: number): Samples {
    const copy = structuredClone({ ...this.#totals, queues: [...this.#queues.values()] });
    for (const t of new Set([sinceMs, nowMs])) append(copy, copy.queues, t, progress);
    return copy;
  }

  #columns(): number[][] {
    const ofQueues = [...this.#queues.values()].flatMap((one) => [
      one.usedMb,
      one.pendingMb,
      one.guaranteeMb,
    ]);
    return [this.#precious, ...Object.values(this.#totals), ...ofQueues];
  }
}

function append(
  totals: Omit<Samples, "queues">,
  queues: Iterable<QueueSamples>,
  t: number,
  progress: Progress,
) {
  totals.t.push(t);
  totals.savedGbSeconds.push(Math.round(progress.preemption.savedGbSeconds));
  totals.lostGbSeconds.push(Math.round(progress.preemption.lostGbSeconds));
  const latest = new Map(progress.queues.map((queue) => [queue.path, queue]));
  for (const queue of queues) {
    const now = latest.get(queue.path);
    queue.usedMb.push(now?.usedMb ?? 0);
    queue.pendingMb.push(now?.pendingMb ?? 0);
    queue.guaranteeMb.push(Math.round(now?.guaranteeMb ?? 0));
  }
}
