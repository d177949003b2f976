import { hadoopExceedsMaxima } from "../../../../../shared/scenario/guarantees.ts";
import type {
  AdmittedAms,
  App,
  AppAccount,
  Blocker,
  Cluster,
  Container,
  Hold,
  Node,
  Partition,
  Policy,
  Queue,
  Waits,
} from "../../../policy.ts";
import { ChildViews } from "../views.ts";
import { AmLimits } from "./am-limits.ts";
import { type Allocator, Descent } from "./descent.ts";
import { Killables } from "./killables.ts";
import { Lending } from "./lending.ts";
import { Monitor } from "./monitor.ts";
import { AppOrder, lineUpChildren } from "./order.ts";
import { Placer } from "./placer.ts";
import { isKeptFromRacks } from "./strict-racks.ts";

/** The CapacityScheduler: an allocator, and a preemption monitor that never tells it whom room is for. */
export class CapacityPolicy implements Policy, Allocator {
  readonly cluster: Cluster;
  readonly killables = new Killables();
  readonly placer: Placer;
  readonly lending: Lending;
  readonly amLimits: AmLimits;
  readonly children: ChildViews;
  readonly order: AppOrder;
  private readonly monitor: Monitor;
  /** The version at which limits held back every ask of a partition. */
  private readonly blockedAt = new Map<Partition, number>();

  constructor(cluster: Cluster) {
    this.cluster = cluster;
    this.placer = new Placer(cluster, this.killables);
    this.lending = new Lending(cluster);
    this.amLimits = new AmLimits(cluster);
    this.children = new ChildViews(cluster, lineUpChildren);
    this.order = new AppOrder(cluster);
    this.monitor = new Monitor(this);
  }

  get exceedsMaxima(): boolean {
    return hadoopExceedsMaxima(this.cluster.scheduler);
  }

  quiet(node: Node): boolean {
    if (node.holds.length > 0) return false;
    if (node.partition.root.pending.count === 0 && !this.lending.borrowersFor(node)) return true;
    if (!this.hasRoom(node)) return true;
    const { version } = this;
    return node.settledAt === version || this.blockedAt.get(node.partition) === version;
  }

  heartbeat(node: Node): void {
    const [reservation] = node.holds;
    if (reservation) this.placer.serveReservation(reservation);
    else if (this.hasRoom(node)) this.fill(node);
  }

  round(): void {
    this.monitor.round();
  }

  amLimit(app: App, leaf: Queue, admitted: AdmittedAms): Blocker | undefined {
    return this.amLimits.on(app, leaf, admitted);
  }

  waitsIn(queue: Queue): Waits {
    const obstacleOf = ({ asks: [ask], app }: AppAccount): Blocker | undefined =>
      ask && isKeptFromRacks(ask, this.cluster) ? { reason: "locality", queue } : app.explanation;
    return { accounts: queue.askers, obstacleOf };
  }

  accountChanged(account: AppAccount): void {
    this.children.accountChanged(account);
    this.order.accountChanged(account);
  }

  ended(container: Container): void {
    this.killables.remove(container);
    this.monitor.ended(container);
  }

  holdLost({ ask }: Hold): void {
    this.placer.forget(ask);
  }

  private get version(): number {
    return this.cluster.version + this.killables.version + this.placer.version;
  }

  /** Without room for the smallest container, a node cannot even be reserved. */
  private hasRoom(node: Node): boolean {
    const { memory, vcores } = this.cluster.scheduler.minAllocation;
    const killable = this.killables.of(node);
    return node.freeMemory + killable.memory >= memory && node.freeVcores + killable.vcores >= vcores;
  }

  private fill(node: Node): void {
    const { assignMultiple, maxAssignments, maxOffSwitchAssignments } = this.cluster.scheduler.capacity;
    const most = assignMultiple ? maxAssignments : 1;
    for (let placed = 1, offSwitch = 0; ; placed++) {
      const descent = new Descent(this, node);
      const placement = descent.placeOne();
      if (!placement && !descent.restless) {
        node.settledAt = this.version;
        if (!descent.dependsOnNode) this.blockedAt.set(node.partition, this.version);
      }
      if (!placement || placement === "reserved" || placement === "refused") return;
      if (placement === "any") offSwitch++;
      if (!this.hasRoom(node)) return;
      if (offSwitch >= maxOffSwitchAssignments || placed >= most) break;
    }
    node.partition.noteCutShort(node);
  }
}
