/** What is read from either side's samples, in the same way. */
import type { Sample } from "../sls/run.ts";

export const WINDOW_MS = 15_000;
const HEARTBEAT_MS = 1000;

/** The most containers ended a second in any window, which leaves out warming up. A shorter run is one window. */
export function bestRate(samples: Sample[]): number {
  const rate = (from, to) => ((to.ended - from.ended) * 1000) / (to.atMs - from.atMs);
  const rates = samples.flatMap((from) => {
    const to = samples.find(({ atMs }) => atMs >= from.atMs + WINDOW_MS);
    return to ? rate(from, to) : [];
  });
  return rates.length > 0 ? Math.max(...rates) : rate({ atMs: 0, ended: 0 }, samples.at(-1));
}

/** Whether all the containers have been running for the last window, with lag always under a heartbeat. */
export function isHeld(samples: Sample[], containers: number): boolean {
  const unsettled = samples.findLast(({ granted, lagMs }) => granted < containers || lagMs >= HEARTBEAT_MS);
  return (samples.at(-1)?.atMs ?? 0) - (unsettled?.atMs ?? 0) >= WINDOW_MS;
}
