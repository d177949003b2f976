import { isRack } from "../../shared/protocol/records.ts";
import type { Job, TaskGroup } from "../../shared/protocol/work.ts";

const DEFAULT_RACK = "/default-rack";
const NOWHERE: readonly string[] = [];

/** For a job, gives the rows, besides `*`, in which each of a group's tasks counts: its hosts, their racks, and its racks. */
export function placesIn({ racks }: Job): (group: TaskGroup) => readonly string[] {
  const rackByHost = new Map<string, string>();
  for (const { host, rack } of racks) rackByHost.set(host, rack);
  const withRack = (place: string) =>
    isRack(place) ? [place] : [place, rackByHost.get(place) ?? DEFAULT_RACK];
  return ({ require, prefer }) => {
    const named = require?.length ? require : prefer;
    if (!named) return NOWHERE;
    const [only] = named;
    return only && named.length === 1 ? withRack(only) : [...new Set(named.flatMap(withRack))];
  };
}
