/** Non-exclusive node labels: when an unlabelled ask may use a labelled node. */
import { DEFAULT_PARTITION } from "../../../../../shared/protocol/resource.ts";
import type { Account } from "../../../ledger/account.ts";
import type { Ask, Cluster, Node, Queue } from "../../../policy.ts";

/** One lap of the cluster is enough to borrow. After these, counting stops, so that idle nodes can fall quiet. */
const LAPS_COUNTED = 2;

export class Lending {
  private readonly cluster: Cluster;
  /** Nodes offered to an unlabelled ask since it was last placed on an unlabelled one. */
  private readonly offers = new WeakMap<Ask, number>();

  /** Whether any bound ask names a shared node, and what that was worked out from. */
  private named = { any: false, version: -1, scheduler: {} };

  constructor(cluster: Cluster) {
    this.cluster = cluster;
  }

  /** The root of the unlabelled queues, if the node is shared with them and they want something. */
  borrowersFor({ partition }: Node): Queue | undefined {
    if (!this.cluster.scheduler.sharedLabels.includes(partition.label)) return undefined;
    const root = this.cluster.partitions.get(DEFAULT_PARTITION)?.root;
    return root && root.pending.count > 0 ? root : undefined;
  }

  /**
   * False only if offers are of no use to any ask below the account. One that is bound to unshared places cannot
   * borrow, but until it may, its app's later asks wait too.
   */
  countsFor({ bound, pending }: Account): boolean {
    if (this.cluster.scheduler.sharedLabels.length === 0) return false;
    return bound?.count !== pending.count || this.anyNamesShared();
  }

  private anyNamesShared(): boolean {
    const { scheduler, partitions } = this.cluster;
    const bound = partitions.get(DEFAULT_PARTITION)?.root.bound;
    if (!bound) return false;
    let { version } = bound;
    for (const label of scheduler.sharedLabels) version += partitions.get(label)?.boundsVersion ?? 0;
    if (this.named.version !== version || this.named.scheduler !== scheduler) {
      const shared = scheduler.sharedLabels.flatMap((label) => [...(partitions.get(label)?.nodes ?? [])]);
      this.named = { any: shared.some((node) => bound.anyNames(node)), version, scheduler };
    }
    return this.named.any;
  }

  /** Returns whether the offer was counted. */
  noteOffer(ask: Ask): boolean {
    if (ask.label !== DEFAULT_PARTITION || ask.am || !ask.account || !this.countsFor(ask.account))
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
