/** Hadoop's FIFO selector: empties each leaf's last-served apps first, whichever nodes they are on. */
import { minus, sumOf } from "../../measure.ts";
import type { Mode } from "./ideal.ts";
import { type Goal, newestFirst, type Selection } from "./selection.ts";
import type { AppView, LeafView, Occupant } from "./snapshot.ts";

export function selectNewest(selection: Selection, mode: Mode): void {
  selection.allot(mode);
  for (const [occupant, { from }] of selection.picks) from.target = selection.deducted(from.target, occupant);
  const reason = mode.balance ? "balance" : "guarantee";
  for (const { leaves, view } of selection.partitions) {
    for (const from of leaves.values()) {
      const goal: Goal = {
        reason,
        from,
        amount: from.target,
        conservative: selection.tuning.conservativeDrf,
      };
      if (!from.queue.leaf || !selection.isOpen(goal)) continue;
      if (view.lends) takeBorrowed(selection, from.queue.leaf, goal);
      takeFromLeaf(selection, from.queue.leaf, goal);
    }
  }
}

function takeBorrowed(selection: Selection, leaf: LeafView, goal: Goal): void {
  const borrowed = leaf.apps().flatMap((app) => app.occupants().filter((one) => one.borrowed));
  for (const container of borrowed.sort(newestFirst)) selection.tryPick(container, goal);
}

function takeFromLeaf(selection: Selection, leaf: LeafView, goal: Goal): void {
  const ams: Occupant[] = [];
  for (const app of leaf.apps().toReversed()) {
    if (!selection.isOpen(goal)) return;
    takeFromApp(selection, app, goal, ams);
  }
  let amsHold = sumOf(ams, (am) => am.size);
  for (const am of ams) {
    if (!selection.measure.exceeds(amsHold, leaf.amAllowance)) return;
    if (selection.tryPick(am, goal)) amsHold = minus(amsHold, am.size);
  }
}

function takeFromApp(selection: Selection, app: AppView, goal: Goal, setAside: Occupant[]): void {
  const occupants = app.occupants();
  for (const reservation of occupants) {
    if (reservation.reservedAtMs === undefined || selection.picks.has(reservation)) continue;
    if (!selection.isOpen(goal)) return;
    selection.tryPick(reservation, goal);
    // Even if the budget refused it.
    selection.cancelled.add(reservation);
  }
  for (const container of selection.candidates(occupants)) {
    if (!selection.isOpen(goal)) return;
    if (container.am) setAside.push(container);
    else selection.tryPick(container, goal);
  }
}
