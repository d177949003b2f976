/** Why a fair-scheduler app waits, for `usurp explain`. The RM adds the queues' maxima itself. */
import { fits } from "../../../ledger/tally.ts";
import type { AppAccount, Blocker } from "../../../policy.ts";
import type { FairState } from "./assigner.ts";
import { amAllowance, isBelow, roomForAms } from "./shares.ts";
import { starvationLine } from "./starvation.ts";

export function obstacleOf(
  account: AppAccount,
  { cluster, starvation }: FairState,
  gateOpen: boolean,
): Blocker | undefined {
  const { queue, asks, used } = account;
  const [ask] = asks;
  if (ask?.am && !fits(ask.size, roomForAms(queue))) {
    return { reason: "am-limit", queue, limitMb: amAllowance(queue).memory, usedMb: queue.amUsed.memory };
  }
  if (!cluster.preemption.enabled) return undefined;
  const { nextCheckMs, foundVictims } = starvation.of(account);
  if (nextCheckMs > cluster.now()) return { reason: foundVictims ? "awaiting-victims" : "no-victims", queue };
  const line = starvationLine(account);
  if (!isBelow(queue, used, line) && queue.used.memory >= queue.spec.min.memory) {
    return { reason: "at-guarantee", queue, limitMb: line.memory, usedMb: used.memory };
  }
  return { reason: gateOpen ? "timeout" : "dead-zone", queue };
}
