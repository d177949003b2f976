/**
 * YARN-5864: clears a node for the reservation of a queue with a higher priority. It heeds neither the
 * victim's guarantee, nor the dead zone, nor `disable_preemption`.
 */
import { NOTHING, type Resource } from "../../../../../../shared/protocol/resource.ts";
import { minus, plus, sumOf } from "../../measure.ts";
import type { Partition, Selection } from "./selection.ts";
import type { NodeView, Occupant, QueueView } from "./snapshot.ts";

export function selectByPriority(selection: Selection): void {
  for (const partition of selection.partitions) new PrioritySelector(selection, partition).run();
}

/** Each leaf's ancestors from the root down, and last the leaf itself. */
function lineages(queue: QueueView, above: readonly QueueView[] = []): [string, QueueView[]][] {
  const lineage = [...above, queue];
  return queue.leaf ? [[queue.path, lineage]] : queue.children.flatMap((child) => lineages(child, lineage));
}

class PrioritySelector {
  private readonly selection: Selection;
  private readonly partition: Partition;
  private readonly lineages: Map<string, QueueView[]>;
  /** Nodes that already serve a reservation in this round. */
  private readonly touched = new Set<NodeView>();
  private readonly served = new Map<string, Resource>();

  constructor(selection: Selection, partition: Partition) {
    this.selection = selection;
    this.partition = partition;
    this.lineages = new Map(lineages(partition.view.root));
  }

  run(): void {
    const { snapshot, tuning } = this.selection;
    const leaves = [...this.lineages.keys()];
    const sites = this.partition.view.nodes().flatMap((node) => {
      const { reservation } = node;
      if (reservation?.reservedAtMs === undefined) return [];
      const ripe = snapshot.nowMs - reservation.reservedAtMs >= tuning.queuePriority.reservedDelayMs;
      return ripe && leaves.some((leaf) => this.lead(reservation.queue, leaf) > 0)
        ? [{ node, reservation }]
        : [];
    });
    sites.sort((a, b) => this.compare(a.reservation, b.reservation));
    for (const { node, reservation } of sites) {
      if (this.isSatisfied(reservation.queue)) continue;
      const victims = this.victimsOn(node, reservation);
      if (victims) this.serve(node, reservation, victims);
      else if (tuning.queuePriority.moveReservation) this.move(reservation);
    }
  }

  /** By how much one leaf's branch outranks the other's, just below where they part. */
  private lead(leaf: string, other: string): number {
    const [own = [], others = []] = [this.lineages.get(leaf), this.lineages.get(other)];
    const depth = own.findIndex((queue, index) => queue !== others[index]);
    return (own[depth]?.priority ?? 0) - (others[depth]?.priority ?? 0);
  }

  private compare(a: Occupant, b: Occupant): number {
    return (
      this.lead(b.queue, a.queue) || (a.reservedAtMs ?? 0) - (b.reservedAtMs ?? 0) || a.serial - b.serial
    );
  }

  private isSatisfied(path: string): boolean {
    const queue = this.partition.leaves.get(path)?.queue;
    if (!queue) return true;
    const expected = plus(minus(queue.used, queue.reserved), this.served.get(path) ?? NOTHING);
    return !this.selection.measure.exceeds(queue.guarantee, expected);
  }

  private victimsOn(node: NodeView, reservation: Occupant): Occupant[] | undefined {
    if (this.touched.has(node)) return undefined;
    const { measure, picks } = this.selection;
    const containers = node.containers().toSorted((a, b) => this.compare(a, b));
    const leaving = sumOf(containers, (one) => (picks.has(one) ? one.size : NOTHING));
    let [room, budget] = [plus(node.free, leaving), this.selection.budget];
    const victims: Occupant[] = [];
    for (const one of containers) {
      if (measure.fits(reservation.size, room)) break;
      const spared = one.am || picks.has(one) || this.lead(reservation.queue, one.queue) <= 0;
      if (spared || measure.exceeds(one.size, budget)) continue;
      victims.push(one);
      [room, budget] = [plus(room, one.size), minus(budget, one.size)];
    }
    return measure.fits(reservation.size, room) ? victims : undefined;
  }

  private serve(node: NodeView, { queue, size }: Occupant, victims: readonly Occupant[]): void {
    this.touched.add(node);
    this.served.set(queue, plus(this.served.get(queue) ?? NOTHING, size));
    for (const victim of victims) {
      const from = this.partition.leaves.get(victim.queue);
      if (from) this.selection.picks.set(victim, { reason: "priority", from, forQueue: queue });
      this.selection.spend(victim);
    }
  }

  private move(reservation: Occupant): void {
    const better = this.partition.view
      .nodes()
      .find((node) => !node.reservation && node.welcomes(reservation) && this.victimsOn(node, reservation));
    if (!better) return;
    this.touched.add(better);
    this.selection.moved.set(reservation, better);
  }
}
