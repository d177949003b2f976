/** What is read from either side's samples, in the same way. */
import type { Sample } from "../sls/run.ts";

export const WINDOW_MS = 15_000;
const HEARTBEAT_MS = 1000;

/** The slope of the line that fits best. Counts rise in bursts, so a window's two ends alone would flatter it. */
function endedPerSecond(samples: Sample[]): number {
  const mean = (of) => samples.reduce((sum, sample) => sum + of(sample), 0) / samples.length;
  const middleMs = mean(({ atMs }) => atMs);
  return (
    (1000 * mean(({ atMs, ended }) => (atMs - middleMs) * ended)) / mean(({ atMs }) => (atMs - middleMs) ** 2)
  );
}

/** The most containers ended a second in any window, which leaves out warming up. A shorter run is one window. */
export function bestRate(samples: Sample[]): number {
  const windows = samples.flatMap((from, first) => {
    const last = samples.findIndex(({ atMs }) => atMs >= from.atMs + WINDOW_MS);
    return last === -1 ? [] : [samples.slice(first, last + 1)];
  });
  return Math.max(...(windows.length > 0 ? windows : [samples]).map(endedPerSecond));
}

/** Whether all the containers have been running for the last window, with lag always under a heartbeat. */
export function isHeld(samples: Sample[], containers: number): boolean {
  const unsettled = samples.findLast(({ granted, lagMs }) => granted < containers || lagMs >= HEARTBEAT_MS);
  return (samples.at(-1)?.atMs ?? 0) - (unsettled?.atMs ?? 0) >= WINDOW_MS;
}
