/** Times kept to three figures, so that any number of them takes bounded memory. */
export interface Histogram {
  counts: Map<number, number>;
  count: number;
  sum: number;
  max: number;
}

export const newHistogram = (): Histogram => ({ counts: new Map(), count: 0, sum: 0, max: 0 });

export function sample(histogram: Histogram, ms: number): void {
  let step = 1;
  while (ms >= step * 1000) step *= 10;
  const rounded = Math.round(ms / step) * step;
  histogram.counts.set(rounded, (histogram.counts.get(rounded) ?? 0) + 1);
  histogram.count++;
  histogram.sum += ms;
  if (ms > histogram.max) histogram.max = ms;
}

export function merge(into: Histogram, from: Histogram): void {
  for (const [ms, count] of from.counts) into.counts.set(ms, (into.counts.get(ms) ?? 0) + count);
  into.count += from.count;
  into.sum += from.sum;
  into.max = Math.max(into.max, from.max);
}

/** By nearest rank; all 0 with no sample. */
export function spread({ counts, count, max }: Histogram): { p50: number; p95: number; max: number } {
  const sorted = [...counts].sort(([a], [b]) => a - b);
  const at = (fraction: number) => {
    let seen = 0;
    for (const [ms, times] of sorted) {
      seen += times;
      if (seen >= fraction * count) return Math.min(ms, max);
    }
    return 0;
  };
  return { p50: at(0.5), p95: at(0.95), max };
}
