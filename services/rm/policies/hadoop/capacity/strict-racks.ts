/**
 * Hadoop takes back the misses of an ask that accepts only the places that it names. So under any locality delay
 * it gets its hosts, and never another node of its racks.
 */
import { fits } from "../../../ledger/tally.ts";
import type { Ask, Cluster, Queue } from "../../../policy.ts";

const delays = ({ scheduler }: Cluster) => scheduler.capacity.nodeLocalityDelay > 0;

/** Whether no ask of the queue can ever be placed. */
export function awaitsOnlyRacks({ bound, pending }: Queue, cluster: Cluster): boolean {
  return bound?.count === pending.count && bound.hosts === 0 && delays(cluster);
}

/** The nodes that it passes up fall quiet, so no offer shows this. */
export function isKeptFromRacks(ask: Ask, cluster: Cluster): boolean {
  if (ask.relaxed || !delays(cluster)) return false;
  if (!ask.namesHost) return true;
  for (const name of ask.places.keys()) {
    const rack = ask.accepts(name) ? ask.account?.queue.partition.racks.get(name) : undefined;
    for (const node of rack ?? [])
      if (fits(ask.size, node.free) && ask.localityOn(node) === "rack") return true;
  }
  return false;
}
