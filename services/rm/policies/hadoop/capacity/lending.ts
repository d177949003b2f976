/** Non-exclusive node labels: when an unlabelled ask may use a labelled node. */
import { DEFAULT_PARTITION } from "../../../../../shared/protocol/resource.ts";
import type { Ask, Cluster, Node, Queue } from "../../../policy.ts";

/** One lap of the cluster is enough to borrow. After these, counting stops, so that idle nodes can fall quiet. */
const LAPS_COUNTED = 2;

export class Lending {
  private readonly cluster: Cluster;
  /** Nodes offered to an unlabelled ask since it was last placed on an unlabelled one. */
  private readonly offers = new WeakMap<Ask, number>();

  constructor(cluster: Cluster) {
    this.cluster = cluster;
  }

  /** The root of the unlabelled queues, if the node is shared with them and they want something. */
  borrowersFor({ partition }: Node): Queue | undefined {
    if (!this.cluster.scheduler.sharedLabels.includes(partition.label)) return undefined;
    const root = this.cluster.partitions.get(DEFAULT_PARTITION)?.root;
    return root && root.pending.count > 0 ? root : undefined;
  }

  /** Returns whether the offer was counted. */
  noteOffer(ask: Ask): boolean {
    if (this.cluster.scheduler.sharedLabels.length === 0 || ask.label !== DEFAULT_PARTITION || ask.am)
      return false;
    const offers = this.offers.get(ask) ?? 0;
    if (offers === Infinity) return false;
    this.offers.set(ask, offers < LAPS_COUNTED * this.nodes ? offers + 1 : Infinity);
    return true;
  }

  notePlacement(ask: Ask, { partition }: Node): void {
    if (partition.label === DEFAULT_PARTITION) this.offers.delete(ask);
  }

  /** An AM never borrows, since no offer to it is counted. */
  mayBorrow(ask: Ask): boolean {
    return (this.offers.get(ask) ?? 0) >= this.nodes;
  }

  private get nodes(): number {
    let nodes = 0;
    for (const partition of this.cluster.partitions.values()) nodes += partition.nodes.size;
    return nodes;
  }
}
