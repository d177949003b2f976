/**
 * The AM limits as Hadoop applies them. It goes by the leaf's limit as of the last node that it offered the
 * leaf, and looks again only when an app enters or leaves that leaf, or the cluster changes size.
 */
import type { Resource } from "../../../../../shared/protocol/resource.ts";
import { amLimitOn, currentLimit } from "../../../limits.ts";
import type { AdmittedAms, App, Blocker, Cluster, Partition, Queue } from "../../../policy.ts";

interface Look {
  readonly usable: Resource;
  readonly activeUsers: number;
  readonly sharesVersion: number;
  apps: number;
  hasRefused: boolean;
}

interface LastOffer {
  readonly limit: Resource;
  readonly sharesVersion: number;
  readonly offersToAll: number;
}

export class AmLimits {
  private readonly cluster: Cluster;
  private readonly offered = new Map<Queue, LastOffer>();
  private readonly offersToAll = new Map<Partition, number>();
  private readonly looks = new Map<Queue, Look>();
  private readonly seen = new WeakSet<App>();

  constructor(cluster: Cluster) {
    this.cluster = cluster;
  }

  noteOffer(leaf: Queue, limit: Resource): void {
    const { partition } = leaf;
    const offersToAll = this.offersToAll.get(partition) ?? 0;
    this.offered.set(leaf, { limit, sharesVersion: partition.sharesVersion, offersToAll });
  }

  /** Stands for an offer to every leaf that wants something. Each works out its limit only when it next looks. */
  noteOfferToAll(partition: Partition): void {
    this.offersToAll.set(partition, (this.offersToAll.get(partition) ?? 0) + 1);
  }

  on(app: App, leaf: Queue, admitted: AdmittedAms): Blocker | undefined {
    const { sharesVersion } = leaf.partition;
    let look = this.looks.get(leaf);
    if (look?.sharesVersion !== sharesVersion || !this.seen.has(app) || leaf.apps.length < look.apps) {
      look = this.lookAt(leaf);
    }
    this.seen.add(app);
    const blocker =
      amLimitOn(app, leaf, { ...admitted, users: look.activeUsers }, this.cluster.scheduler, look.usable) ??
      this.onUnlimitedUser(app, leaf, admitted);
    look.apps = leaf.apps.length + (blocker ? 0 : 1);
    look.hasRefused ||= blocker !== undefined;
    return blocker;
  }

  /** A user limit factor of -1 lifts the limit on a user's tasks, but counts as 1 for the user's AMs. */
  private onUnlimitedUser(app: App, leaf: Queue, admitted: AdmittedAms): Blocker | undefined {
    if (leaf.spec.userLimitFactor !== Infinity) return undefined;
    const blocker = amLimitOn(
      app,
      leaf,
      { ...admitted, inLeaf: admitted.ofUser },
      this.cluster.scheduler,
      leaf.guarantee,
    );
    return blocker && { ...blocker, reason: "user-am-limit" };
  }

  private wasPassedOver(leaf: Queue): boolean {
    const before = this.offered.get(leaf)?.offersToAll ?? 0;
    return leaf.pending.count > 0 && (this.offersToAll.get(leaf.partition) ?? 0) > before;
  }

  private lookAt(leaf: Queue): Look {
    const { sharesVersion } = leaf.partition;
    // A waiting app's AM counts as demand, for which Hadoop offers the leaf every node that has room.
    if (this.looks.get(leaf)?.hasRefused || this.wasPassedOver(leaf))
      this.noteOffer(leaf, currentLimit(leaf, this.cluster.scheduler.minAllocation));
    const offered = this.offered.get(leaf);
    const usable = offered?.sharesVersion === sharesVersion ? offered.limit : leaf.max;
    const activeUsers = Math.max(1, leaf.activeUsers.count);
    const look = { usable, activeUsers, sharesVersion, apps: 0, hasRefused: false };
    this.looks.set(leaf, look);
    return look;
  }
}
