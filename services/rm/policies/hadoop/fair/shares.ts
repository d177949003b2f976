/** Instantaneous fair shares, from the queues down to the apps. Under `fair`, only memory is divided. */
import { NOTHING, type Resource } from "../../../../../shared/protocol/resource.ts";
import { fairShares } from "../../../../../shared/scenario/fair-shares.ts";
import type { AppAccount, Queue } from "../../../policy.ts";
import { whole } from "../books.ts";
import { Measure, minus } from "../measure.ts";
import { appWeight, isOlder } from "./order.ts";

/** Only `drf` looks at vcores, although they always have to fit. */
export const measureIn = ({ spec, partition }: Queue) => new Measure(spec.order === "drf", partition.total);

export function queueShare({ guarantee, parent }: Queue): Resource {
  const { memory, vcores } = whole(guarantee);
  return { memory, vcores: !parent || parent.spec.order === "drf" ? vcores : 0 };
}

export function appShare(account: AppAccount): Resource {
  const { queue } = account;
  const { apps, spec } = queue;
  const share = queueShare(queue);
  if (spec.order === "fifo") return apps.some(({ app }) => isOlder(app, account.app)) ? NOTHING : share;
  const divide = (total: number) => {
    // What the search in `fairShares` comes to for equal weights.
    if (!spec.sizeBasedWeight) return Math.ceil(total / apps.length);
    const members = apps.map((other) => ({ weight: appWeight(other), min: 0, max: Infinity }));
    return fairShares(total, members)[apps.indexOf(account)] ?? 0;
  };
  return { memory: divide(share.memory), vcores: spec.order === "drf" ? divide(share.vcores) : 0 };
}

/** By memory, or under `drf` by the dominant share alone. */
export function isBelow(queue: Queue, amount: Resource, line: Resource): boolean {
  const measure = measureIn(queue);
  return measure.share(amount) < measure.share(line);
}

/** What a leaf's AMs may use in all. A share of nothing is replaced by the cluster's free room. */
export function amAllowance(leaf: Queue, clusterUsed: Resource = leaf.partition.root.used): Resource {
  const { maxAmShare } = leaf.spec;
  const { total } = leaf.partition;
  const share = queueShare(leaf);
  const allowed = (of: keyof Resource) => {
    if (maxAmShare === Infinity) return Infinity;
    return Math.ceil(
      (share[of] || Math.min(total[of] - clusterUsed[of], leaf.max[of])) * Math.fround(maxAmShare),
    );
  };
  return leaf.partition.bound({ memory: allowed("memory"), vcores: allowed("vcores") });
}

export const roomForAms = (leaf: Queue) => minus(amAllowance(leaf), leaf.amUsed);
