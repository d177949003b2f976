/** Which asks may reserve a node, and how many nodes one app may hold. */
import type { Resource } from "../../../../../shared/protocol/resource.ts";
import type { SchedulerSettings } from "../../../../../shared/scenario/model.ts";
import type { AppAccount, Locality, Node, Queue } from "../../../policy.ts";
import { times } from "../measure.ts";
import { measureIn } from "./shares.ts";

export function isLarge(size: Resource, leaf: Queue, { increment, fair }: SchedulerSettings): boolean {
  if (leaf.spec.order !== "drf") return size.memory >= increment.memory * fair.reservationThresholdMultiple;
  return !measureIn(leaf).exceeds(times(increment, fair.reservationThresholdMultiple), size);
}

const isUnderQuota = (held: number, nodes: number, { fair }: SchedulerSettings) =>
  held < Math.ceil(Math.fround(nodes * Math.fround(fair.reservableNodes)));

export function hasQuotaFor(
  account: AppAccount,
  node: Node,
  locality: Locality,
  scheduler: SchedulerSettings,
): boolean {
  const { nodes, racks } = node.partition;
  if (locality === "node") return true;
  if (locality === "any") return isUnderQuota(account.held.count, nodes.size, scheduler);
  let held = 0;
  for (const { holds } of account.app.attempt?.asks.values() ?? []) {
    for (const hold of holds)
      if (hold.node.rack === node.rack && hold.node.partition === node.partition) held++;
  }
  return isUnderQuota(held, racks.get(node.rack)?.size ?? 0, scheduler);
}

/** False only if no node would pass `hasQuotaFor`. */
export function mayHaveQuota({ held, queue, asks }: AppAccount, scheduler: SchedulerSettings): boolean {
  return (
    isUnderQuota(held.count, queue.partition.nodes.size, scheduler) ||
    asks.some(({ places }) => places.size > 0)
  );
}
