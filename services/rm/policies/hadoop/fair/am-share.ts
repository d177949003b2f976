/** `maxAMShare`: how much of a leaf's fair share its AMs may use. */
import type { Resource } from "../../../../../shared/protocol/resource.ts";
import type { Queue } from "../../../policy.ts";
import { queueShare } from "./shares.ts";

/** What a leaf's AMs may use in all. A share of nothing is replaced by the cluster's free room. */
export function amAllowance(leaf: Queue, clusterUsed: Resource = leaf.partition.root.used): Resource {
  const { spec, partition, max } = leaf;
  const { total } = partition;
  const share = queueShare(leaf);
  const memory = share.memory || Math.min(total.memory - clusterUsed.memory, max.memory);
  const vcores = share.vcores || Math.min(total.vcores - clusterUsed.vcores, max.vcores);
  return partition.bound({
    memory: partOf(memory, spec.maxAmShare),
    vcores: partOf(vcores, spec.maxAmShare),
  });
}

const partOf = (amount: number, maxAmShare: number) =>
  maxAmShare === Infinity ? Infinity : Math.ceil(amount * Math.fround(maxAmShare));

export function hasRoomForAm(leaf: Queue, size: Resource): boolean {
  const { memory, vcores } = amAllowance(leaf);
  return leaf.amUsed.memory + size.memory <= memory && leaf.amUsed.vcores + size.vcores <= vcores;
}
