/** The limits that queue settings put on an ask, for every policy. Holds count as use; waits do not. */
import { byDimension, type Resource } from "../../shared/protocol/resource.ts";
import type { SchedulerSettings } from "../../shared/scenario/model.ts";
import type { App } from "./apps/app.ts";
import { type AppAccount, charged, type Queue } from "./ledger/account.ts";
import { ROUNDING_ERROR, roundDown, roundUp } from "./ledger/tally.ts";
import type { AdmittedAms, Blocker, Cluster } from "./policy.ts";
import { exceededUserLimit } from "./user-limit.ts";

/** Whether this much more would take the queue past its maximum. */
export function exceedsMax({ used, held, max }: Queue, memory: number, vcores: number): boolean {
  return (
    used.memory + held.memory + memory > max.memory + ROUNDING_ERROR ||
    used.vcores + held.vcores + vcores > max.vcores + ROUNDING_ERROR
  );
}

/** The lowest queue, from this one up, whose maximum leaves no room for the size. Root's is the nodes' own. */
export function queueAtMax(from: Queue, size: Resource): Queue | undefined {
  for (let queue = from; queue.parent; queue = queue.parent) {
    if (hasOwnMax(queue) && exceedsMax(queue, size.memory, size.vcores)) return queue;
  }
  return undefined;
}

/** Whether the queue's maximum is any tighter than the whole partition. */
export function hasOwnMax({ max, partition }: Queue): boolean {
  return max.memory < partition.total.memory || max.vcores < partition.total.vcores;
}

/** Whether it has such a maximum, or a queue above it has. */
export function isCapped(queue: Queue): boolean {
  return !!queue.parent && (hasOwnMax(queue) || isCapped(queue.parent));
}

/** The most that the queue could use now, given its maximum and what the other queues use. */
export function currentLimit(queue: Queue, minAllocation: Resource): Resource {
  const { parent } = queue;
  if (!parent) return queue.partition.total;
  const above = currentLimit(parent, minAllocation);
  const [family, own] = [charged(parent), charged(queue)];
  return byDimension((dimension) => {
    const left = above[dimension] - family[dimension] + own[dimension];
    return roundDown(Math.max(0, Math.min(queue.max[dimension], left)), minAllocation[dimension]);
  });
}

/** A limit and its use, as a `Blocker` gives them. */
export const figuresOf = (limit: Resource, used: Resource) => ({
  limitMb: limit.memory,
  limitVcores: limit.vcores,
  usedMb: used.memory,
});

export function isPenalized({ penaltyUntilMs }: Queue, cluster: Pick<Cluster, "now">): boolean {
  return penaltyUntilMs > 0 && penaltyUntilMs > cluster.now();
}

/** The penalty or user limit that keeps an app from another container, whatever its size. */
export function appLimitOn(
  account: AppAccount,
  cluster: Pick<Cluster, "scheduler" | "now">,
): Blocker | undefined {
  const { queue, parent: user } = account;
  if (isPenalized(queue, cluster)) return { reason: "penalty", queue };
  const limit = exceededUserLimit(user, cluster.scheduler);
  return limit && { reason: "user-limit", queue, ...figuresOf(limit, charged(user)) };
}

export function maxLimitOn(leaf: Queue, size: Resource): Blocker | undefined {
  const queue = queueAtMax(leaf, size);
  return queue && { reason: "queue-max", queue, ...figuresOf(queue.max, charged(queue)) };
}

/** The capacity scheduler's two limits on AMs. Both are waived for a leaf's first, so one app always starts. */
export function amLimitOn(
  app: App,
  leaf: Queue,
  admitted: AdmittedAms,
  { minAllocation }: SchedulerSettings,
  usable = currentLimit(leaf, minAllocation),
): Blocker | undefined {
  const { guarantee, partition, spec } = leaf;
  if (admitted.inLeaf === 0 || spec.maxAmShare === Infinity) return undefined;
  const size = partition.measure(app.amSize.memory, app.amSize.vcores);
  const shareOf = ({ memory, vcores }: Resource, factor: number) =>
    roundUp(partition.measure(memory, vcores) * spec.maxAmShare * factor, minAllocation.memory);

  const limitMb = Math.max(shareOf(guarantee, 1), shareOf(usable, 1));
  if (admitted.inLeaf + size > limitMb)
    return { reason: "am-limit", queue: leaf, limitMb, usedMb: admitted.inLeaf };

  if (admitted.ofUser === 0 || spec.userLimitFactor === Infinity) return undefined;
  const userShare = Math.min(1, Math.max(spec.minUserLimitPercent / 100, 1 / admitted.users));
  const userLimitMb = shareOf(guarantee, userShare * spec.userLimitFactor);
  if (admitted.ofUser + size <= userLimitMb) return undefined;
  return { reason: "user-am-limit", queue: leaf, limitMb: userLimitMb, usedMb: admitted.ofUser };
}
