import type { Books } from "../books/books.ts";

const SHORTEST_MS = 60_000;
const HEARTBEATS_A_ROUND_TRIP = 3;

/** Long enough for any policy to act: two full preemptions, from round to start, and at least a minute. */
export function patienceMs({ revision, scenario, end }: Books): number {
  const { intervalMs, graceMs } = revision.preemption;
  const { heartbeatMs, amHeartbeatMs } = scenario.cluster;
  const roundTripMs = HEARTBEATS_A_ROUND_TRIP * Math.max(heartbeatMs, amHeartbeatMs);
  return Math.max(SHORTEST_MS, 2 * (intervalMs + graceMs + roundTripMs)) + (end?.maxLagMs ?? 0);
}
