/** Divides the cluster as it ideally would be, and from that finds how much each leaf should give up. */
import { larger, NOTHING, type Resource, smaller } from "../../../../../../shared/protocol/resource.ts";
import type { HadoopPreemption } from "../../../../../../shared/scenario/model.ts";
import { compareUtilization, type Measure, minus, plus, remainder, sumOf, times } from "../../measure.ts";
import type { QueueView } from "./snapshot.ts";

export interface Mode {
  /** Counts a reserved request both as used and as pending, and drops the termination factor. */
  readonly gross: boolean;
  /** Lets a leaf's ideal rise above its guarantee. */
  readonly balance: boolean;
}

/** One queue's figures during a round. */
export class Allotment {
  readonly queue: QueueView;
  readonly children: readonly Allotment[];
  /** The parts of its use beyond the guarantee that preemption can and cannot reach. */
  readonly takeable: Resource;
  readonly untouchable: Resource;
  ideal: Resource = NOTHING;
  /** What it holds beyond its ideal, scaled to the budget. */
  excess: Resource = NOTHING;
  /** What the selectors try to take from a leaf. */
  target: Resource = NOTHING;
  /** Whether any division in this round began with it wanting more. */
  wanted = false;

  constructor(queue: QueueView, measure: Measure) {
    this.queue = queue;
    this.children = queue.children.map((child) => new Allotment(child, measure));
    const extra = measure.max(minus(queue.used, queue.guarantee), NOTHING);
    const reachable = queue.leaf?.preemptable ? extra : sumOf(this.children, (child) => child.takeable);
    this.takeable = measure.min(reachable, extra);
    this.untouchable = measure.exceeds(extra, reachable) ? minus(extra, reachable) : NOTHING;
  }

  /** Itself and everything below it, parents first. */
  all(): Allotment[] {
    return [this, ...this.children.flatMap((child) => child.all())];
  }
}

/** The division of one parent's ideal among its children. */
class Division {
  private readonly measure: Measure;
  private readonly mode: Mode;

  constructor(measure: Measure, mode: Mode) {
    this.measure = measure;
    this.mode = mode;
  }

  among(children: readonly Allotment[]): void {
    const { measure } = this;
    const guaranteed = children.filter(({ queue }) => measure.positive(queue.guarantee));
    const others = children.filter((child) => !guaranteed.includes(child));
    const left = this.fill(guaranteed, measure.total);
    if (measure.positive(left)) this.fill(others, left);
  }

  /** Returns what was left after the first offer, not the last: Hadoop hands that out a second time. */
  private fill(queues: readonly Allotment[], total: Resource): Resource {
    const { measure } = this;
    let wanting = queues.filter((one) => this.begin(one));
    let left = minus(
      total,
      sumOf(queues, (one) => one.ideal),
    );
    let afterFirstOffer: Resource | undefined;
    while (wanting.length > 0 && measure.positive(left)) {
      const [weightOf, pool] = [weights(wanting), left];
      for (const one of this.neediest(wanting)) {
        const offer = smaller(measure.scaleUp(pool, ...weightOf(one)), left);
        const accepted = measure.anyPositive(left) ? this.accepted(one, offer) : NOTHING;
        one.ideal = plus(one.ideal, accepted);
        if (!measure.positive(accepted)) wanting = wanting.filter((other) => other !== one);
        afterFirstOffer ??= minus(left, accepted);
        left = remainder(left, accepted);
      }
    }
    return afterFirstOffer ?? left;
  }

  /** Starts a queue at what nobody may take from it, and says whether it wants more. */
  private begin(one: Allotment): boolean {
    const { used, guarantee, pending } = one.queue;
    one.ideal = this.measure.exceeds(used, guarantee)
      ? plus(smaller(guarantee, used), one.untouchable)
      : used;
    const wants = this.measure.exceeds(plus(used, pending), one.ideal);
    one.wanted ||= wants;
    return wants;
  }

  private neediest(wanting: readonly Allotment[]): Allotment[] {
    const filled = ({ ideal, queue }: Allotment) =>
      this.measure.positive(queue.guarantee) ? this.measure.divide(ideal, queue.guarantee) : 1;
    const compare = (a: Allotment, b: Allotment) =>
      compareUtilization(filled(a), filled(b), a.queue.priority, b.queue.priority);
    const first = wanting.reduce((best, one) => (compare(one, best) < 0 ? one : best));
    return wanting.filter((one) => one === first || compare(one, first) === 0);
  }

  private accepted({ queue, ideal }: Allotment, offer: Resource): Resource {
    const { measure, mode } = this;
    const demand = plus(queue.used, mode.gross ? queue.pending : queue.netPending);
    let accepted = smaller(remainder(queue.max, ideal), measure.min(offer, minus(demand, ideal)));
    if (queue.leaf && !mode.balance) {
      const ceiling = measure.max(queue.used, queue.guarantee);
      accepted = measure.min(accepted, measure.max(minus(ceiling, ideal), NOTHING));
    }
    return smaller(larger(accepted, NOTHING), offer);
  }
}

/** Each wanting queue's fraction of memory and of vcores. Vcores follow memory if a guarantee has none. */
function weights(wanting: readonly Allotment[]): (one: Allotment) => [number, number] {
  const total = sumOf(wanting, ({ queue }) => queue.guarantee);
  const coreless = total.vcores > 0 && wanting.some(({ queue }) => queue.guarantee.vcores === 0);
  const weight = ({ queue }: Allotment, of: keyof Resource) =>
    Math.fround(total[of] > 0 ? queue.guarantee[of] / total[of] : 1 / wanting.length);
  return (one) => [weight(one, "memory"), weight(one, coreless ? "memory" : "vcores")];
}

function divideBelow(parent: Allotment, cluster: Measure, budget: Resource, mode: Mode): void {
  const measure = cluster.against(parent.ideal);
  new Division(measure, mode).among(parent.children);
  const need = sumOf(parent.children, ({ queue, ideal }) =>
    measure.exceeds(queue.used, ideal) ? minus(queue.used, ideal) : NOTHING,
  );
  const scale = measure.exceeds(need, budget) ? measure.divide(budget, need) : 1;
  for (const child of parent.children) {
    const { used, pending, guarantee, killable } = child.queue;
    const keep = measure.max(measure.min(plus(used, pending), guarantee), child.ideal);
    const held = minus(used, killable);
    child.excess = measure.exceeds(held, keep) ? times(minus(held, keep), scale) : NOTHING;
    if (child.children.length > 0) divideBelow(child, cluster, budget, mode);
  }
}

export function inDeadZone({ used, guarantee }: QueueView, measure: Measure, deadZone: number): boolean {
  return !measure.exceeds(used, times(guarantee, 1 + deadZone));
}

/** Sets every queue's ideal and every leaf's target. */
export function allot(
  root: Allotment,
  cluster: Measure,
  budget: Resource,
  mode: Mode,
  { deadZone, terminationFactor }: HadoopPreemption,
): void {
  root.ideal = root.queue.guarantee;
  divideBelow(root, cluster, budget, mode);
  for (const one of root.all()) {
    if (!one.queue.leaf?.preemptable || inDeadZone(one.queue, cluster, deadZone)) one.target = NOTHING;
    else one.target = mode.gross ? one.excess : cluster.scaleUp(one.excess, terminationFactor);
  }
}
