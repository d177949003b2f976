/** The order in which the fair scheduler offers a node. It goes by use and weight, never by the shares. */
import { NOTHING, type Resource, smaller } from "../../../../../shared/protocol/resource.ts";
import type { App, AppAccount, Queue } from "../../../policy.ts";
import type { Lineup, Rank } from "../../lineup.ts";
import { demandOf, sizeWeight } from "../books.ts";
import { sumOf } from "../measure.ts";
import { childLineup } from "../views.ts";

const NEEDY = 0;
const SATISFIED = 1;
const WEIGHTLESS = 2;

function fairRank({ memory }: Resource, neededMb: number, weight: number): Rank {
  const load = weight > 0 ? memory / weight : memory;
  if (memory < neededMb) return [NEEDY, memory / neededMb, load];
  return [weight > 0 ? SATISFIED : WEIGHTLESS, load, 0];
}

function drfRank(used: Resource, min: Resource, weight: number, total: Resource): Rank {
  const byVcores = used.vcores / total.vcores > used.memory / total.memory;
  const [first, second] = byVcores ? (["vcores", "memory"] as const) : (["memory", "vcores"] as const);
  if (used[first] < min[first]) return [NEEDY, used[first] / min[first], used[second] / min[second]];
  if (weight <= 0) return [WEIGHTLESS, 0, 0];
  return [SATISFIED, used[first] / total[first] / weight, used[second] / total[second] / weight];
}

/** Use and outstanding asks, capped at each queue's maximum. */
export function queueDemand(queue: Queue): Resource {
  return smaller(queue.spec.leaf ? demandOf(queue) : sumOf(queue.children, queueDemand), queue.max);
}

/** A child's own minimum counts, and not those below it (YARN-2151). */
export function lineUpChildren({ children, spec, partition }: Queue): Lineup<Queue> {
  const rankOf = (child: Queue) => {
    const { min, weight } = child.spec;
    if (spec.order === "drf") return drfRank(child.used, min, weight, partition.total);
    return fairRank(child.used, min.memory && Math.min(min.memory, queueDemand(child).memory), weight);
  };
  const byName = children.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const places = new Map(byName.map((child, index) => [child, index]));
  return childLineup((child) => [...rankOf(child), places.get(child) ?? 0]);
}

export const appWeight = (account: AppAccount) =>
  account.queue.spec.sizeBasedWeight ? sizeWeight(account) : 1;

/** Age is the attempt's, so an app whose AM was preempted goes to the back of the line. */
const startMs = ({ attempt }: App) => attempt?.startedMs ?? Infinity;

export const isOlder = (a: App, b: App) => (startMs(a) - startMs(b) || a.order - b.order) < 0;

export function appRank(account: AppAccount): Rank {
  const { used, app } = account;
  const { spec, partition } = account.queue;
  if (spec.order === "fifo") return [startMs(app), app.order];
  const weight = appWeight(account);
  if (spec.order !== "drf") return [used.memory / weight, startMs(app), app.order];
  return [...drfRank(used, NOTHING, weight, partition.total), startMs(app), app.order];
}
