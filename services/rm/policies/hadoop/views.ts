/** Hadoop sorts queues and apps at every heartbeat. Here they stay sorted, and only those that change move. */
import { Changes } from "../../../../shared/changes.ts";
import type { Resource } from "../../../../shared/protocol/resource.ts";
import type { SchedulerSettings } from "../../../../shared/scenario/model.ts";
import type { AppAccount, Cluster, Partition, Queue } from "../../policy.ts";
import { type Lineup, type Rank, siblingLineup } from "../lineup.ts";

export interface View<Item> {
  updateAll(items: readonly Item[]): void;
}

/** What any rank may depend on besides the accounts. A change in it starts a view afresh. */
class Setting {
  private readonly scheduler: SchedulerSettings;
  private readonly total: Resource;
  private readonly queues: number;

  constructor(scheduler: SchedulerSettings, { total, queues }: Partition) {
    this.scheduler = scheduler;
    this.total = total.resource;
    this.queues = queues.size;
  }

  isCurrent(scheduler: SchedulerSettings, { total, queues }: Partition): boolean {
    const sameTotal = total.memory === this.total.memory && total.vcores === this.total.vcores;
    return sameTotal && scheduler === this.scheduler && queues.size === this.queues;
  }
}

interface Kept<Item, Kind> {
  readonly view: Kind;
  readonly changed: Changes<Item>;
  readonly setting: Setting;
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

  /** A view that is seldom read is given up, or it would keep every app that has ended since. */
  protected note(queue: Queue, member: Item): void {
    const changed = this.kept.get(queue)?.changed;
    changed?.add(member);
    if (changed && changed.size > 2 * this.membersOf(queue).length + FEW_CHANGES) this.kept.delete(queue);
  }

  of(queue: Queue): Kind {
    const { scheduler } = this.cluster;
    let kept = this.kept.get(queue);
    if (!kept?.setting.isCurrent(scheduler, queue.partition)) {
      const setting = new Setting(scheduler, queue.partition);
      kept = { view: this.open(queue), changed: new Changes(), setting };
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

  accountChanged(account: AppAccount): void {
    for (let { queue } = account; queue.parent; queue = queue.parent) this.note(queue.parent, queue);
  }
}

export class AppViews<Kind extends View<AppAccount>> extends Views<AppAccount, Kind> {
  protected membersOf({ apps }: Queue): readonly AppAccount[] {
    return apps;
  }

  accountChanged(account: AppAccount): void {
    this.note(account.queue, account);
  }
}

/** The children that want something. `siblings` is the order that settles ties. */
export function childLineup(siblings: readonly Queue[], rankOf: (child: Queue) => Rank): Lineup<Queue> {
  return siblingLineup(siblings, (child, seniority) => {
    if (child.pending.count === 0) return undefined;
    const rank = rankOf(child);
    rank.push(seniority);
    return rank;
  });
}
