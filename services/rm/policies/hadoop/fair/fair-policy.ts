import { NOTHING } from "../../../../../shared/protocol/resource.ts";
import { fits } from "../../../ledger/tally.ts";
import type { AppAccount, Ask, Cluster, Node, Partition, Policy, Queue, Waits } from "../../../policy.ts";
import { plus, times } from "../measure.ts";
import { AppViews, ChildViews } from "../views.ts";
import { Appetite } from "./appetite.ts";
import { Askers } from "./askers.ts";
import { Assigner, type FairState, isWaiting, mayUse } from "./assigner.ts";
import { Demands } from "./demands.ts";
import { type Earmark, Earmarks } from "./earmarks.ts";
import { Obstacles } from "./obstacles.ts";
import { lineUpChildren } from "./order.ts";
import { Preemptor } from "./preemptor.ts";
import { AppShares } from "./shares.ts";
import { isNothing, Starvation } from "./starvation.ts";

/** The FairScheduler. */
export class FairPolicy implements Policy, FairState {
  readonly cluster: Cluster;
  readonly shares: AppShares;
  readonly starvation: Starvation;
  readonly demands = new Demands();
  readonly earmarks = new Earmarks();
  readonly children: ChildViews;
  readonly askers: AppViews<Askers>;
  private readonly appetites = new Map<Partition, Appetite>();
  private readonly obstacles = new Obstacles(this);
  private readonly preemptor: Preemptor;

  constructor(cluster: Cluster) {
    this.cluster = cluster;
    this.shares = new AppShares(cluster);
    this.starvation = new Starvation(this.shares);
    this.children = new ChildViews(cluster, lineUpChildren);
    this.askers = new AppViews(cluster, () => new Askers(cluster.scheduler));
    this.preemptor = new Preemptor(this);
  }

  get intervalMs(): number {
    return this.cluster.scheduler.fair.updateIntervalMs;
  }

  /** `maxAMShare` is tested at placement, so an app that it blocks still has a share and still preempts. */
  amLimit(): undefined {
    return undefined;
  }

  quiet(node: Node): boolean {
    if (!this.areEarmarksWaiting(node)) return false;
    const reservation = node.holds[0];
    if (reservation) return isWaiting(reservation);
    const { partition } = node;
    if (partition.root.pending.count === 0 || node.settledAt === this.version) return true;
    const { memory, vcores } = this.appetiteOf(partition).leastFree;
    return node.freeMemory < memory || node.freeVcores < vcores || !partition.root.reaches(node);
  }

  heartbeat(node: Node): void {
    const assigner = new Assigner(this, node);
    for (const earmark of this.earmarks.on(node)) this.serveEarmark(assigner, node, earmark);
    const [reservation] = node.holds;
    if (reservation && assigner.toReservation(reservation)) return;
    const half = times(node.free, 0.5);
    let assigned = NOTHING;
    for (let count = 1; ; count++) {
      const assignment = assigner.toQueue(node.partition.root);
      if (!assignment && !assigner.restless) node.settledAt = this.version;
      if (!assignment) this.appetiteOf(node.partition).doubt();
      if (!assignment || assignment === "reserved") return;
      assigned = plus(assigned, assignment);
      const { assignMultiple, dynamicMaxAssign, maxAssign } = this.cluster.scheduler.fair;
      if (!assignMultiple || (dynamicMaxAssign ? !fits(assigned, half) : maxAssign > 0 && count >= maxAssign))
        break;
    }
    node.partition.noteCutShort(node);
  }

  round(): void {
    this.demands.update();
    this.preemptor.round();
  }

  waitsIn(leaf: Queue): Waits {
    return this.obstacles.waitsIn(leaf);
  }

  accountChanged(account: AppAccount): void {
    this.shares.accountChanged(account);
    this.starvation.accountChanged(account);
    this.children.accountChanged(account);
    this.askers.accountChanged(account);
    this.obstacles.accountChanged(account);
    this.demands.accountChanged(account);
    this.preemptor.due.accountChanged(account);
    this.appetiteOf(account.queue.partition).leafChanged(account.queue);
  }

  /** It may have begun to hope for a nearer node, or ceased to. */
  askChanged({ account }: Ask): void {
    if (account) this.accountChanged(account);
  }

  private appetiteOf(partition: Partition): Appetite {
    let appetite = this.appetites.get(partition);
    if (!appetite) {
      appetite = new Appetite(partition, this);
      this.appetites.set(partition, appetite);
    }
    return appetite;
  }

  private get version(): number {
    return this.cluster.version + this.starvation.version + this.demands.version;
  }

  /** Whether each of the node's earmarks stands, and cannot be used yet. */
  private areEarmarksWaiting(node: Node): boolean {
    for (const earmark of this.earmarks.on(node)) {
      if (!this.stands(earmark) || mayUse(earmark.account, node, this.cluster.scheduler)) return false;
    }
    return true;
  }

  /** The attempt is starved now, and was found to be when it was last looked at. */
  private stands({ account, hunger }: Earmark): boolean {
    if (hunger.attempt !== account.app.attempt) return false;
    return !isNothing(hunger.min) || (!isNothing(hunger.fair) && this.shares.isShort(account));
  }

  /** This goes ahead of the queues' order, of a reservation, and of the limit on one heartbeat's grants. */
  private serveEarmark(assigner: Assigner, node: Node, earmark: Earmark): void {
    if (!this.stands(earmark)) this.earmarks.remove(node, earmark);
    else while (!isNothing(earmark.amount) && assigner.toApp(earmark.account));
  }
}
