import type { PairCounts } from "./coverage.ts";
import type { Failure } from "./failure.ts";
import type { Trial } from "./trial.ts";

export type SeedFailure = Failure & { seed: number };

type Counts = Record<string, number>;

/** What some seeds came to. Plain data, so that a worker can send it. */
export interface Tally {
  runs: number;
  /** The gravest failure of each seed that has one. */
  failures: SeedFailure[];
  /** Live runs that could not tell. */
  unknown: { seed: number; message: string }[];
  /** These two count runs. */
  findings: Counts;
  races: Counts;
  pairs: PairCounts;
}

export const emptyTally = (): Tally => ({
  runs: 0,
  failures: [],
  unknown: [],
  findings: {},
  races: {},
  pairs: {},
});

const once = (names: string[]) => Object.fromEntries(names.map((name) => [name, 1]));

export function tallyOf(seed: number, { failures, findings, races, doubt }: Trial): Tally {
  return {
    runs: 1,
    failures: failures.slice(0, 1).map((failure) => ({ seed, ...failure })),
    unknown: doubt === undefined || failures.length > 0 ? [] : [{ seed, message: doubt }],
    findings: once(findings),
    races: once(races),
    pairs: {},
  };
}

export function addTo(total: Tally, more: Tally): void {
  total.runs += more.runs;
  total.failures.push(...more.failures);
  total.unknown.push(...more.unknown);
  addCounts(total.findings, more.findings);
  addCounts(total.races, more.races);
  for (const [machine, counts] of Object.entries(more.pairs)) {
    total.pairs[machine] ??= {};
    addCounts(total.pairs[machine], counts);
  }
}

function addCounts(total: Counts, more: Counts): void {
  for (const [name, count] of Object.entries(more)) total[name] = (total[name] ?? 0) + count;
}
