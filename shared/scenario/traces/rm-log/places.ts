/** The log says how local each grant was. This works out from that where the tasks asked to run. */
import { appended } from "../../../protocol/lists.ts";
import type { TaskGroup } from "../../../protocol/work.ts";
import type { NodeGroup } from "../../schema/settings.ts";
import { RACK_OF } from "../trace.ts";

type Nodes = ReadonlyMap<string, NodeGroup>;

const hostOf = ({ prefer }: TaskGroup) => (prefer?.[0]?.startsWith(RACK_OF) ? undefined : prefer?.[0]);

/** Takes one app's tasks, each preferring the host or the rack on which it was local, if any. */
export function inferPlaces(tasks: TaskGroup[], nodes: Nodes): void {
  if (!tasks.some(hostOf)) return;
  const kinds = new Map<string, TaskGroup[]>();
  for (const task of tasks) {
    const kind = `${task.name} ${task.memory}`;
    kinds.set(kind, appended(kinds.get(kind), task));
  }
  for (const alike of kinds.values()) {
    const local = alike.filter(hostOf);
    if (local.length === alike.length) insistIfQueued(alike, nodes);
    else if (local.length > 0) wishLike(local, alike);
  }
}

/** Delay scheduling would have sent some elsewhere, rather than queue them all for a few hosts. */
function insistIfQueued(tasks: TaskGroup[], nodes: Nodes) {
  const hosts = [...new Set(tasks.flatMap(({ prefer }) => prefer ?? []))];
  const roomMb = hosts.reduce((sum, host) => sum + (nodes.get(host)?.memory ?? Infinity), 0);
  const neededMb = tasks.reduce((sum, { memory }) => sum + memory, 0);
  if (neededMb <= roomMb || hosts.length > nodes.size / 2) return;
  for (const task of tasks) [task.require, task.prefer] = [hosts, undefined];
}

/** Those that settled for less had wanted a host too, most likely one for which the others competed. */
function wishLike(local: TaskGroup[], tasks: TaskGroup[]) {
  const settled = tasks.filter((task) => !hostOf(task));
  for (const [index, task] of settled.entries()) {
    task.prefer = local[Math.floor((index * local.length) / settled.length)]?.prefer;
  }
}
