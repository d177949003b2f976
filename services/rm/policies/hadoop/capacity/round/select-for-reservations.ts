/** YARN-4390: takes, from the node that a large request has reserved, just enough for it to fit. */
import { NOTHING, type Resource } from "../../../../../../shared/protocol/resource.ts";
import { minus, plus, sumOf } from "../../measure.ts";
import type { Allotment } from "./ideal.ts";
import { newestFirst, type Partition, type Selection } from "./selection.ts";
import type { NodeView, Occupant } from "./snapshot.ts";

interface Site {
  readonly partition: Partition;
  readonly node: NodeView;
  readonly reservation: Occupant;
}

type Victims = Map<Occupant, Allotment>;

export function selectForReservations(selection: Selection): void {
  selection.allot({ gross: true, balance: false });
  const priced = selection.partitions
    .flatMap((partition) => partition.view.nodes().flatMap((node) => price(selection, partition, node) ?? []))
    .sort((a, b) => a.cost - b.cost);
  const taken = new Map<Allotment, Resource>();
  for (const site of priced) commit(selection, site, taken);
}

/** A trial, in which each container is weighed against the whole target and the whole budget. */
function price(selection: Selection, partition: Partition, node: NodeView) {
  const { reservation } = node;
  if (!reservation) return undefined;
  const site = { partition, node, reservation };
  const victims = clear(selection, site, ({ size }, from) => affordable(selection, size, from.target));
  if (!victims) return undefined;
  const total = sumOf(victims.keys(), (victim) => victim.size);
  return { ...site, cost: selection.measure.against(reservation.size).share(total) };
}

/** A node that cannot be cleared after all gives the targets back, but not the budget. */
function commit(selection: Selection, site: Site, taken: Map<Allotment, Resource>): void {
  const tentative = new Map(taken);
  const victims = clear(selection, site, (container, from) => {
    const sofar = tentative.get(from) ?? NOTHING;
    if (!affordable(selection, container.size, minus(from.target, sofar))) return false;
    tentative.set(from, plus(sofar, container.size));
    selection.spend(container);
    return true;
  });
  if (!victims) return;
  for (const [from, amount] of tentative) taken.set(from, amount);
  for (const [victim, from] of victims) {
    selection.picks.set(victim, { reason: "reservation", from, forQueue: site.reservation.queue });
  }
}

function affordable({ measure, budget }: Selection, size: Resource, target: Resource): boolean {
  return measure.fits(size, target) && measure.fits(size, budget);
}

/** The new victims with which the reservation would fit; undefined if it never would, or already does. */
function clear(
  { measure, picks }: Selection,
  { partition, node, reservation }: Site,
  take: (container: Occupant, from: Allotment) => boolean,
): Victims | undefined {
  const containers = node.containers().toSorted(newestFirst);
  const killable = sumOf(containers, (one) => (one.killable ? one.size : NOTHING));
  let room = plus(node.free, killable);
  if (measure.fits(reservation.size, room)) return undefined;
  const victims: Victims = new Map();
  for (const container of containers) {
    const from = partition.leaves.get(container.queue);
    if (!from || container.am || container.killable || !take(container, from)) continue;
    if (!picks.has(container)) victims.set(container, from);
    room = plus(room, container.size);
    if (measure.fits(reservation.size, room)) return victims;
  }
  return undefined;
}
