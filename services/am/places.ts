import type { Job, TaskGroup } from "../../shared/protocol/work.ts";

const DEFAULT_RACK = "/default-rack";
const NOWHERE: readonly string[] = [];

/** The rows, besides `*`, in which each of a group's tasks counts: its hosts, their racks, and its racks. */
export function placesOf({ require, prefer }: TaskGroup, { racks }: Job): readonly string[] {
  const named = require?.length ? require : prefer;
  if (!named) return NOWHERE;
  const rackOf = (host: string) => (Object.hasOwn(racks, host) && racks[host]) || DEFAULT_RACK;
  return [...new Set(named.flatMap((place) => (place.startsWith("/") ? [place] : [place, rackOf(place)])))];
}
