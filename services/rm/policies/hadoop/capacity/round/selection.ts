/** What the five selectors share during one round: the budget, the targets and the picks so far. */

import type { NoticeReason } from "../../../../../../shared/protocol/events.ts";
import { larger, NOTHING, type Resource } from "../../../../../../shared/protocol/resource.ts";
import type { HadoopPreemption } from "../../../../../../shared/scenario/model.ts";
import { Measure, minus, remainder, times } from "../../measure.ts";
import { Allotment, allot, type Mode } from "./ideal.ts";
import type { NodeView, Occupant, PartitionView, Snapshot } from "./snapshot.ts";

export interface Partition {
  readonly view: PartitionView;
  readonly root: Allotment;
  readonly leaves: ReadonlyMap<string, Allotment>;
}

export interface Pick {
  readonly reason: NoticeReason;
  /** The leaf that it is taken from. */
  readonly from: Allotment;
  /** Only the selectors that serve a reservation have a queue in mind. */
  readonly forQueue?: string | undefined;
}

/** An amount still to be taken from one leaf. */
export interface Goal extends Pick {
  amount: Resource;
  readonly conservative: boolean;
}

export class Selection {
  readonly snapshot: Snapshot;
  readonly tuning: HadoopPreemption;
  readonly measure: Measure;
  readonly partitions: readonly Partition[];
  readonly picks = new Map<Occupant, Pick>();
  /** Reservations to drop at once. */
  readonly cancelled = new Set<Occupant>();
  readonly moved = new Map<Occupant, NodeView>();
  budget: Resource;

  constructor(snapshot: Snapshot, tuning: HadoopPreemption) {
    this.snapshot = snapshot;
    this.tuning = tuning;
    this.measure = new Measure(snapshot.dominant, snapshot.cluster);
    this.budget = times(snapshot.cluster, Math.fround(tuning.totalPerRound));
    this.partitions = snapshot.partitions.map((view) => {
      const root = new Allotment(view.root, this.measure);
      const leaves = root.all().filter(({ queue }) => queue.leaf);
      return { view, root, leaves: new Map(leaves.map((leaf) => [leaf.queue.path, leaf])) };
    });
  }

  allot(mode: Mode): void {
    for (const { root } of this.partitions) allot(root, this.measure, this.budget, mode, this.tuning);
  }

  /** An amount that a pick would use up exactly is left whole, so Hadoop takes one container too many. */
  deducted(amount: Resource, { size }: Occupant): Resource {
    return this.measure.exceeds(amount, size) ? minus(amount, size) : amount;
  }

  spend({ size }: Occupant): void {
    this.budget = minus(this.budget, size);
  }

  isOpen(goal: Goal): boolean {
    return this.measure.positive(goal.amount);
  }

  /** Picks a whole container for any positive amount, provided that it fits the budget and helps. */
  tryPick(occupant: Occupant, goal: Goal): boolean {
    const { measure } = this;
    if (!this.isOpen(goal) || this.picks.has(occupant) || !measure.fits(occupant.size, this.budget))
      return false;
    const helps = goal.conservative
      ? measure.allPositive(goal.amount)
      : measure.exceeds(larger(goal.amount, NOTHING), remainder(goal.amount, occupant.size));
    if (!helps) return false;
    goal.amount = minus(goal.amount, occupant.size);
    this.spend(occupant);
    this.picks.set(occupant, goal);
    return true;
  }

  /** An app's containers that can still be picked: those of its last-served ask first, then the newest. */
  candidates(occupants: readonly Occupant[]): Occupant[] {
    return occupants
      .filter((one) => one.reservedAtMs === undefined && !one.killable && !this.picks.has(one))
      .sort(
        (a, b) => b.requestPriority - a.requestPriority || b.requestId - a.requestId || b.serial - a.serial,
      );
  }
}

/** By container id, highest first: the newest app's, and within it the newest. */
export function newestFirst(a: Occupant, b: Occupant): number {
  return b.appSerial - a.appSerial || b.serial - a.serial;
}
