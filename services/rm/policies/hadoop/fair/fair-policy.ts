import { NOTHING, type Resource } from "../../../../../shared/protocol/resource.ts";
import type { Attempt } from "../../../apps/attempt.ts";
import { fits } from "../../../ledger/tally.ts";
import type { Cluster, Node, Policy } from "../../../policy.ts";
import { plus, times } from "../measure.ts";
import { Assigner, type FairState } from "./assigner.ts";
import { Earmarks } from "./earmarks.ts";
import { Preemptor } from "./preemptor.ts";
import { isNothing, Starvation } from "./starvation.ts";

/** The FairScheduler. */
export class FairPolicy implements Policy, FairState {
  readonly cluster: Cluster;
  readonly starvation = new Starvation();
  readonly earmarks = new Earmarks();
  private readonly preemptor: Preemptor;

  constructor(cluster: Cluster) {
    this.cluster = cluster;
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
    if (node.holds.length > 0 || this.earmarks.on(node)) return false;
    return node.partition.root.pending.count === 0 || node.settledAt === this.version;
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
      if (!assignment || assignment === "reserved") return;
      assigned = plus(assigned, assignment);
      const { assignMultiple, dynamicMaxAssign, maxAssign } = this.cluster.scheduler.fair;
      if (!assignMultiple || (dynamicMaxAssign ? !fits(assigned, half) : maxAssign > 0 && count >= maxAssign))
        return;
    }
  }

  round(): void {
    this.preemptor.round();
  }

  private get version(): number {
    return this.cluster.version + this.starvation.version;
  }

  /** This goes ahead of the queues' order, of a reservation, and of the limit on one heartbeat's grants. */
  private serveEarmark(assigner: Assigner, node: Node, attempt: Attempt, amount: Resource): void {
    const { earmarks, starvation } = this;
    const account =
      attempt.app.attempt === attempt ? attempt.app.accounts.get(node.partition.label) : undefined;
    if (!account || !starvation.isStarved(account) || isNothing(starvation.of(account).total)) {
      earmarks.reduce(node, attempt, amount);
      return;
    }
    let placed = true;
    while (placed && earmarks.on(node)?.has(attempt)) placed = assigner.toApp(account) !== undefined;
  }
}
