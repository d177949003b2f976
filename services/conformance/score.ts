/** How well an AM dealt with preemption. A GB-second is a GB of memory for a second. */
export interface Tally {
  /** Warned containers that the AM had time to give up, and whose notice was not cancelled first. */
  notices: number;
  /** Those that it gave up, or found a substitute for, before the kill. */
  honoured: number;
  /** Work in warned or yielded containers that no checkpoint held. */
  lostGbSeconds: number;
  savedGbSeconds: number;
  /** Room held with nothing running in it: an unused grant, or a task that was saved and suspended. */
  heldGbSeconds: number;
}

export interface Score extends Omit<Tally, "savedGbSeconds"> {
  /** Each is null where nothing was measured. */
  savedGbSeconds: number | null;
  honouredShare: number | null;
  savedShare: number | null;
}

export const emptyTally = (): Tally => ({
  notices: 0,
  honoured: 0,
  lostGbSeconds: 0,
  savedGbSeconds: 0,
  heldGbSeconds: 0,
});

export const gbSeconds = (memoryMb: number, ms: number) => (memoryMb / 1024) * (Math.max(0, ms) / 1000);

const rounded = (value: number) => Math.round(value * 1000) / 1000;
const share = (part: number, whole: number) => (whole > 0 ? rounded(part / whole) : null);

export function scoreOf(tallies: readonly (Tally | Score)[]): Score {
  const sum = emptyTally();
  for (const key of Object.keys(sum) as (keyof Tally)[]) {
    sum[key] = rounded(tallies.reduce((total, tally) => total + (tally[key] ?? 0), 0));
  }
  return {
    ...sum,
    honouredShare: share(sum.honoured, sum.notices),
    savedShare: share(sum.savedGbSeconds, sum.savedGbSeconds + sum.lostGbSeconds),
  };
}
