import type { Job, TaskGroup } from "../../shared/protocol/work.ts";

const DEFAULT_RACK = "/default-rack";
const NOWHERE: readonly string[] = [];

/** The rows, besides `*`, in which each of a group's tasks counts: its hosts, their racks, and its racks. */
export function placesOf({ require, prefer }: TaskGroup, { racks }: Job): readonly string[] {
  const named = require?.length ? require : prefer;
  if (!named) return NOWHERE;
  const withRack = (place: string) =>
    place.startsWith("/") ? [place] : [place, (Object.hasOwn(racks, place) && racks[place]) || DEFAULT_RACK];
  const [only] = named;
  return only && named.length === 1 ? withRack(only) : [...new Set(named.flatMap(withRack))];
}
