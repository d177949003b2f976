/** Hadoop sorts queues and apps at every heartbeat. Here they stay sorted, and only those that change move. */
import { Changes } from "../../../../shared/changes.ts";
import type { SchedulerSettings } from "../../../../shared/scenario/model.ts";
import type { AppAccount, Cluster, Queue } from "../../policy.ts";
import { Lineup, type Rank } from "../lineup.ts";

export interface View<Item> {
  updateAll(items: readonly Item[]): void;
}

interface Kept<Item, Kind> {
  readonly view: Kind;
  readonly changed: Changes<Item>;
  readonly scheduler: SchedulerSettings;
  readonly basis: number;
}

const FEW_CHANGES = 16;

/** A view for each queue, of its children or its apps, that catches up with their changes when it is read. */
abstract class Views<Item, Kind extends View<Item>> {
  private readonly cluster: Cluster;
  private readonly open: (queue: Queue) => Kind;
  private readonly kept = new Map<Queue, Kept<Item, Kind>>();

  constructor(cluster: Cluster, open: (queue: Queue) => Kind) {
    this.cluster = cluster;
    this.open = open;
  }

  protected abstract membersOf(queue: Queue): readonly Item[];

  /** Stands for all that a rank depends on besides the settings and the accounts. A change starts the view afresh. */
  protected abstract basisOf(queue: Queue): number;

  /** A view that is seldom read is given up, or it would keep every app that has ended since. */
  protected note(queue: Queue, member: Item): void {
    const changed = this.kept.get(queue)?.changed;
    changed?.add(member);
    if (changed && changed.size > 2 * this.membersOf(queue).length + FEW_CHANGES) this.kept.delete(queue);
  }

  of(queue: Queue): Kind {
    const { scheduler } = this.cluster;
    let kept = this.kept.get(queue);
    const basis = this.basisOf(queue);
    if (kept?.scheduler !== scheduler || kept.basis !== basis) {
      kept = { view: this.open(queue), changed: new Changes(), scheduler, basis };
      kept.view.updateAll(this.membersOf(queue));
      this.kept.set(queue, kept);
    }
    if (kept.changed.any) kept.view.updateAll(kept.changed.take());
    return kept.view;
  }
}

export class ChildViews extends Views<Queue, Lineup<Queue>> {
  protected membersOf({ children }: Queue): readonly Queue[] {
    return children;
  }

  protected basisOf({ partition }: Queue): number {
    return partition.boundsVersion;
  }

  accountChanged(account: AppAccount): void {
    for (let { queue } = account; queue.parent; queue = queue.parent) this.note(queue.parent, queue);
  }
}

export class AppViews<Kind extends View<AppAccount>> extends Views<AppAccount, Kind> {
  protected membersOf({ apps }: Queue): readonly AppAccount[] {
    return apps;
  }

  protected basisOf({ spec, partition }: Queue): number {
    return spec.order === "drf" ? partition.boundsVersion : 0;
  }

  accountChanged(account: AppAccount): void {
    this.note(account.queue, account);
  }
}

/** The children that want something. */
export function childLineup(rankOf: (child: Queue) => Rank): Lineup<Queue> {
  return new Lineup((child) => (child.pending.count > 0 ? rankOf(child) : undefined));
}
