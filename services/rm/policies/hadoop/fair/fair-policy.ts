import { NOTHING, type Resource } from "../../../../../shared/protocol/resource.ts";
import type { Attempt } from "../../../apps/attempt.ts";
import { fits } from "../../../ledger/tally.ts";
import type { AppAccount, Ask, Cluster, Node, Partition, Policy } from "../../../policy.ts";
import { plus, times } from "../measure.ts";
import { AskerViews, ChildViews } from "../views.ts";
import { Appetite } from "./appetite.ts";
import { Askers } from "./askers.ts";
import { Assigner, type FairState, isWaiting, mayUse } from "./assigner.ts";
import { Demands } from "./demands.ts";
import { Earmarks } from "./earmarks.ts";
import { lineUpChildren } from "./order.ts";
import { Preemptor } from "./preemptor.ts";
import { AppShares } from "./shares.ts";
import { Starvation } from "./starvation.ts";

/** The FairScheduler. */
export class FairPolicy implements Policy, FairState {
  readonly cluster: Cluster;
  readonly shares = new AppShares();
  readonly starvation = new Starvation(this.shares);
  readonly demands = new Demands();
  readonly earmarks = new Earmarks();
  readonly children: ChildViews;
  readonly askers: AskerViews<Askers>;
  private readonly appetites = new Map<Partition, Appetite>();
  private readonly preemptor: Preemptor;

  constructor(cluster: Cluster) {
    this.cluster = cluster;
    this.children = new ChildViews(cluster, lineUpChildren);
    this.askers = new AskerViews(cluster, () => new Askers());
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
    return node.freeMemory < memory || node.freeVcores < vcores;
  }

  heartbeat(node: Node): void {
    const assigner = new Assigner(this, node);
    for (const [attempt, amount] of this.earmarks.on(node) ?? [])
      this.serveEarmark(assigner, node, attempt, amount);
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
        return;
    }
  }

  round(): void {
    this.demands.update();
    this.preemptor.round();
  }

  explainWaits(): void {
    this.preemptor.explainWaits();
  }

  accountChanged(account: AppAccount): void {
    this.shares.accountChanged(account);
    this.starvation.accountChanged(account);
    this.children.accountChanged(account);
    this.askers.accountChanged(account);
    this.demands.accountChanged(account);
    this.preemptor.due.accountChanged(account);
    this.appetiteOf(account.queue.partition).leafChanged(account.queue);
  }

  /** It may name places now. */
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

  /** The account for which the attempt's earmark stands, unless it has lapsed. */
  private claimant(attempt: Attempt, { partition }: Node): AppAccount | undefined {
    const { app } = attempt;
    const account = app.attempt === attempt ? app.accounts.get(partition.label) : undefined;
    return account && this.starvation.keepsEarmarks(account) ? account : undefined;
  }

  /** Whether each of the node's earmarks stands, and cannot be used yet. */
  private areEarmarksWaiting(node: Node): boolean {
    const marks = this.earmarks.on(node);
    if (!marks) return true;
    for (const attempt of marks.keys()) {
      const account = this.claimant(attempt, node);
      if (!account || mayUse(account, node, this.cluster.scheduler)) return false;
    }
    return true;
  }

  /** This goes ahead of the queues' order, of a reservation, and of the limit on one heartbeat's grants. */
  private serveEarmark(assigner: Assigner, node: Node, attempt: Attempt, amount: Resource): void {
    const { earmarks } = this;
    const account = this.claimant(attempt, node);
    if (!account) {
      earmarks.reduce(node, attempt, amount);
      return;
    }
    let placed = true;
    while (placed && earmarks.on(node)?.has(attempt)) placed = assigner.toApp(account) !== undefined;
  }
}
