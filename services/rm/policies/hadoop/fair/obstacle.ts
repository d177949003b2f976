/** Why a fair-scheduler app waits, for `usurp explain`. The RM adds the queues' maxima itself. */
import { NOTHING, type Resource } from "../../../../../shared/protocol/resource.ts";
import { fits } from "../../../ledger/tally.ts";
import type { AppAccount, Blocker, Queue } from "../../../policy.ts";
import { plus } from "../measure.ts";
import { amAllowance } from "./am-share.ts";
import type { FairState } from "./assigner.ts";
import { isBelow } from "./shares.ts";

export function obstacleOf(
  account: AppAccount,
  { cluster, starvation }: FairState,
  gateOpen: boolean,
): Blocker | undefined {
  const { queue, asks, used } = account;
  const [ask] = asks;
  const limit = ask?.am ? amLimitOn(queue, ask.size) : undefined;
  if (limit) return limit;
  if (!cluster.preemption.enabled) return undefined;
  const { nextCheckMs, foundVictims } = starvation.of(account);
  if (nextCheckMs > cluster.now()) return { reason: foundVictims ? "awaiting-victims" : "no-victims", queue };
  const line = starvation.lineOf(account);
  if (!isBelow(queue, used, line) && queue.used.memory >= queue.spec.min.memory) {
    return { reason: "at-guarantee", queue, limitMb: line.memory, usedMb: used.memory };
  }
  return { reason: gateOpen ? "timeout" : "dead-zone", queue };
}

/** A full cluster shrinks the allowance to nothing, and is then the cause itself. */
function amLimitOn(queue: Queue, size: Resource): Blocker | undefined {
  const wanted = plus(queue.amUsed, size);
  if (fits(wanted, amAllowance(queue))) return undefined;
  const allowance = amAllowance(queue, hasRoom(queue, size) ? undefined : NOTHING);
  if (fits(wanted, allowance)) return undefined;
  // Where vcores are what binds, a figure in memory would mislead.
  const limitMb = wanted.memory > allowance.memory ? allowance.memory : undefined;
  return { reason: "am-limit", queue, limitMb, usedMb: queue.amUsed.memory };
}

function hasRoom({ partition }: Queue, size: Resource): boolean {
  if (!fits(plus(partition.root.used, size), partition.bound(partition.total))) return false;
  for (const node of partition.nodes) if (fits(size, node.free)) return true;
  return false;
}
