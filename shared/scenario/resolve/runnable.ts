/** The RM fails each app that can never run. If that is plainly all of them, the input is at fault. */
import { formatMemory } from "../../format/units.ts";
import type { Resource } from "../../protocol/resource.ts";
import type { Draft } from "../draft.ts";
import type { AppSpec, Scenario } from "../model.ts";
import { suggest } from "../suggest.ts";
import { allQueues } from "./queues.ts";

export function checkSomeAppCanRun(draft: Draft, scenario: Scenario): void {
  const [first] = scenario.apps;
  const changesCluster = scenario.faults.some((fault) => ["add", "resize", "refresh"].includes(fault.do));
  if (!first || changesCluster) return;
  const obstacles = [queueObstacle(scenario), sizeObstacle(scenario)];
  const obstacleTo = (app: AppSpec) => obstacles.map((find) => find(app)).find(Boolean);
  if (!scenario.apps.every(obstacleTo)) return;
  const problem = `no app can run. ${first.name} ${obstacleTo(first)?.()}`;
  throw draft.error([first.traced ? "trace" : "apps"], problem);
}

/** Gives, for an app that cannot run, a function that words why. */
type Obstacle = (app: AppSpec) => (() => string) | undefined;

function queueObstacle({ scheduler: { root, placement } }: Scenario): Obstacle {
  const queues = allQueues(root);
  const isPlain = placement.every(({ queue }) => queue === "%specified" || queue === null);
  if (!isPlain || (placement.some(({ create }) => create) && queues.some(({ template }) => template))) {
    return () => undefined;
  }
  const leaves = queues.filter(({ leaf, stopped }) => leaf && !stopped);
  const names = new Set(leaves.flatMap(({ name, path }) => [name, path, path.slice("root.".length)]));
  return ({ queue, traced }) =>
    names.has(queue)
      ? undefined
      : () => {
          const choices = leaves.map(({ path }) =>
            queue.startsWith("root.") ? path : path.slice("root.".length),
          );
          const remedy = traced ? ` (--map-queue ${queue}=${choices[0] ?? "QUEUE"} sends it there)` : "";
          return `is for ${queue}, which is no running leaf queue; ${suggest(queue, choices)}${remedy}`;
        };
}

function sizeObstacle({ scheduler, nodes, sources }: Scenario): Obstacle {
  const counted =
    scheduler.resources === "dominant" ? (["memory", "vcores"] as const) : (["memory"] as const);
  const bounds = counted.map((resource) => {
    const largest = nodes.reduce((most, node) => Math.max(most, node[resource]), nodes.length ? 0 : Infinity);
    const allowed = scheduler.maxAllocation[resource];
    const setting = resource === "memory" && sources["scheduler.maxAllocation"]?.key;
    const what =
      largest <= allowed ? "the largest node has" : `${setting || "the maximum allocation"} allows`;
    return { resource, most: Math.min(largest, allowed), what };
  });
  const words = (resource: keyof Resource, amount: number) =>
    resource === "memory" ? formatMemory(amount) : `${amount} vcores`;
  return ({ am, tasks }) => {
    const sizes: Resource[] = [...(am.unmanaged ? [] : [am]), ...tasks.filter(({ count }) => count > 0)];
    for (const { resource, most, what } of bounds) {
      const size = sizes.find((one) => one[resource] > most);
      if (size)
        return () =>
          `needs a container of ${words(resource, size[resource])}, but ${what} ${words(resource, most)}`;
    }
    return undefined;
  };
}
