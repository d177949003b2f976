import { ownValue } from "../../shared/own-value.ts";
import { byDimension, type Resource } from "../../shared/protocol/resource.ts";
import type { SchedulerSettings } from "../../shared/scenario/model.ts";
import { charged, type Queue, type User } from "./ledger/account.ts";
import { KeptLimit } from "./ledger/kept-limit.ts";
import type { Partition } from "./ledger/partition.ts";
import { ROUNDING_ERROR, roundDown, roundUp } from "./ledger/tally.ts";

/**
 * The capacity scheduler's user limit. A user is granted more while at or under it. `among` is `all` for
 * the variant that preemption within a queue uses.
 */
export function userLimit(user: User, minAllocation: Resource, among: Among = "active"): Resource {
  const leaf = user.parent;
  const limit =
    among === "active" ? keptEvenLimit(leaf, minAllocation) : evenLimit(leaf, minAllocation, among);
  const weight = ownValue(leaf.spec.userWeights, user.name);
  return weight === undefined ? limit : byDimension((of) => roundDown(limit[of] * weight, minAllocation[of]));
}

type Among = "active" | "all";

/** Every idle node's heartbeat asks about each user who is at the limit, and few find the leaf changed. */
function keptEvenLimit(leaf: Queue, minAllocation: Resource): Resource {
  const kept = leaf.userLimit ?? new KeptLimit(leaf, evenLimit(leaf, minAllocation, "active"));
  leaf.userLimit = kept;
  return kept.amount;
}

/** The limit of a user whose weight is 1. */
function evenLimit(leaf: Queue, minAllocation: Resource, among: Among): Resource {
  const { userLimitFactor, minUserLimitPercent, userWeights } = leaf.spec;
  let weights = among === "active" ? leaf.activeUsers.count : leaf.users.size;
  for (const [name, given] of Object.entries(userWeights)) {
    const other = leaf.users.get(name);
    if (other && (among === "all" || other.pending.count > 0)) weights += given - 1;
  }
  const { partition, activeUsers, guarantee } = leaf;
  const larger = (a: Resource, b: Resource) => (outweighs(b, a, partition) ? b : a);
  const assured = larger(
    byDimension((of) => Math.floor(guarantee[of] + ROUNDING_ERROR)),
    minAllocation,
  );
  const consumed = consumedBy(leaf, minAllocation);
  const current = outweighs(assured, consumed, partition)
    ? assured
    : byDimension((of) => consumed[of] + minAllocation[of]);
  const even = byDimension((of) => {
    const shared = among === "active" ? activeUsers[of] + minAllocation[of] : current[of];
    return Math.ceil(shared / (weights || 1) - ROUNDING_ERROR);
  });
  const floor = byDimension((of) => Math.ceil((current[of] * minUserLimitPercent) / 100));
  const unlimited = userLimitFactor === Infinity || guarantee.memory === 0;
  const cap = unlimited ? leaf.max : byDimension((of) => Math.floor(assured[of] * userLimitFactor));
  const uncapped = larger(even, floor);
  const limit = outweighs(uncapped, cap, partition) ? cap : uncapped;
  return byDimension((of) => roundUp(limit[of], minAllocation[of]));
}

/** By memory, or by the larger share of the partition and then by the other. */
function outweighs(a: Resource, b: Resource, partition: Partition): boolean {
  const gap = partition.measure(a.memory, a.vcores) - partition.measure(b.memory, b.vcores);
  if (!partition.dominant || Math.abs(gap) > ROUNDING_ERROR) return gap > 0;
  const { memory, vcores } = partition.total;
  return (a.memory - b.memory) * vcores + (a.vcores - b.vcores) * memory > 0;
}

/** Where vcores count, a leaf is taken to use as much of each resource as of its dominant one. */
function consumedBy(leaf: Queue, minAllocation: Resource): Resource {
  const { partition } = leaf;
  const use = charged(leaf);
  if (!partition.dominant || partition.total.memory === 0) return use;
  const share = partition.measure(use.memory, use.vcores) / partition.total.memory;
  return byDimension((of) => roundUp(partition.total[of] * share, minAllocation[of]));
}

/** Rounding takes less than this from a user's limit, in MB and in vcores. */
const MOST_ROUNDED_OFF = 2;

/** No more than `userLimit` comes to, and far quicker. Most users are well under it. */
function leastUserLimit({ name, parent: { spec, partition, guarantee, max } }: User): number {
  if (Object.hasOwn(spec.userWeights, name)) return -Infinity;
  const assured = Math.min(
    partition.measure(guarantee.memory, guarantee.vcores),
    partition.measure(max.memory, max.vcores),
  );
  const factor = Math.min(spec.minUserLimitPercent / 100, spec.userLimitFactor);
  return assured * factor - partition.measure(MOST_ROUNDED_OFF, MOST_ROUNDED_OFF);
}

/** The user's limit, if they are past it. */
export function exceededUserLimit(user: User, scheduler: SchedulerSettings): Resource | undefined {
  const { spec, partition } = user.parent;
  const canBind = spec.userLimitFactor !== Infinity || spec.minUserLimitPercent < 100;
  if (scheduler.type !== "capacity" || !canBind) return undefined;
  const { memory, vcores } = charged(user);
  const use = partition.measure(memory, vcores);
  if (use <= leastUserLimit(user)) return undefined;
  const limit = userLimit(user, scheduler.minAllocation);
  return use > partition.measure(limit.memory, limit.vcores) ? limit : undefined;
}
