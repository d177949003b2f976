/** A process that is stalled, or still starting, is as silent as one that has nothing to do. */
import type { Clock } from "../../../shared/runtime/nats/clock.ts";
import { within } from "../../../shared/runtime/within.ts";
import type { Hosts } from "./hosts.ts";

/** A process may never answer, as when it waits for a NATS server that a fault has killed. */
const LONGEST_WAIT_WALL_MS = 10_000;

/** Resolves once every host has caught up, has then run for `lateMs()`, and has had its events read. */
export async function outlastLag(hosts: Hosts, clock: Clock, lateMs: () => number): Promise<void> {
  const rollCall = () => {
    hosts.broadcast({ do: "answer" });
    return within(LONGEST_WAIT_WALL_MS, hosts.settled());
  };
  await rollCall();
  const waitMs = Math.min(lateMs(), LONGEST_WAIT_WALL_MS * clock.speed);
  await new Promise<void>((resolve) => clock.at(clock.now() + waitMs, resolve));
  await rollCall();
}
