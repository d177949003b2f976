import type { TaskGroup } from "../../protocol/work.ts";
import type { Draft, Path } from "../draft.ts";
import { checkLimit } from "../limits.ts";
import type { AppSpec, NodeSpec } from "../model.ts";
import type { AppInput, Defaults } from "../schema/workload.ts";
import { suggest } from "../suggest.ts";
import { withLeadingSlash } from "./nodes.ts";

export function resolveApps(
  draft: Draft,
  inputs: AppInput[],
  defaults: Defaults,
  nodes: NodeSpec[],
): AppSpec[] {
  const total = inputs.reduce((sum, { count }) => sum + count, 0);
  checkLimit("apps", total, draft.sourceOf(["apps"]));
  const sumOf = (amount: (app: AppInput) => number) =>
    inputs.reduce((sum, app) => sum + app.count * amount(app), 0);
  checkLimit(
    "taskGroups",
    sumOf(({ tasks }) => tasks.length),
    draft.sourceOf(["apps"]),
  );
  checkLimit(
    "tasks",
    sumOf(({ tasks }) => tasks.reduce((sum, { count }) => sum + count, 0)),
    draft.sourceOf(["apps"]),
  );
  const places = new Set(nodes.flatMap(({ name, rack }) => [name, rack]));

  return inputs.flatMap(({ count, everyMs, ...app }, index) => {
    const tasks = app.tasks.map(({ checkpoint = defaults.checkpoint, ...group }, position): TaskGroup => {
      const at = ["apps", index, "tasks", position];
      const known = (key: "prefer" | "require") =>
        group[key] && { [key]: group[key].map((place) => findPlace(draft, [...at, key], place, places)) };
      return { ...group, ...known("prefer"), ...known("require"), ...(checkpoint && { checkpoint }) };
    });
    checkOrder(draft, ["apps", index, "tasks"], tasks);
    const am = { ...app.am, onPreempt: app.am.onPreempt ?? defaults.onPreempt ?? "adaptive" };
    const groups = app.groups ?? [app.user];
    return Array.from({ length: count }, (_, copy) => ({
      ...app,
      groups,
      am,
      tasks,
      atMs: app.atMs + copy * everyMs,
    }));
  });
}

/** A rack may be written without its slash, as it is on a node. With no nodes yet, any place may join. */
function findPlace(draft: Draft, at: Path, place: string, places: Set<string>): string {
  const found = [place, withLeadingSlash(place)].find((candidate) => places.has(candidate));
  if (found || places.size === 0) return found ?? place;
  throw draft.error(at, `there is no node or rack ${place}; ${suggest(place, [...places])}`);
}

/** Every `after` must lead, through the groups that it names, to groups that wait for nothing. */
function checkOrder(draft: Draft, at: Path, tasks: TaskGroup[]) {
  const waiting = new Map<string | undefined, TaskGroup[]>();
  const unfinished = new Map<string | undefined, number>();
  for (const group of tasks) {
    waiting.get(group.after)?.push(group) ?? waiting.set(group.after, [group]);
    if (group.name) unfinished.set(group.name, (unfinished.get(group.name) ?? 0) + 1);
  }
  const started = new Set(waiting.get(undefined));
  for (const { name } of started) {
    if (!name) continue;
    unfinished.set(name, (unfinished.get(name) ?? 0) - 1);
    if (unfinished.get(name) === 0) for (const group of waiting.get(name) ?? []) started.add(group);
  }
  const unknown = tasks.findIndex(({ after }) => after !== undefined && !unfinished.has(after));
  const stuck = unknown >= 0 ? unknown : tasks.findIndex((group) => !started.has(group));
  const after = tasks[stuck]?.after;
  if (after === undefined) return;
  const problem = unfinished.has(after)
    ? "these groups wait for each other in a circle; one must start first"
    : `this app has no task group named ${after}; ${suggest(after, [...unfinished.keys()].map(String))}`;
  throw draft.error([...at, stuck, "after"], problem);
}

/** Sorts by submission. A repeated name gets #2, #3, ... */
export function inSubmissionOrder(apps: AppSpec[]): AppSpec[] {
  const sorted = apps.toSorted((a, b) => a.atMs - b.atMs);
  const taken = new Set(sorted.map(({ name }) => name));
  const lastNumber = new Map<string, number>();
  for (const app of sorted) {
    const { name } = app;
    let number = (lastNumber.get(name) ?? 0) + 1;
    while (number > 1 && taken.has(`${name}#${number}`)) number++;
    lastNumber.set(name, number);
    if (number > 1) app.name = `${name}#${number}`;
  }
  return sorted;
}
