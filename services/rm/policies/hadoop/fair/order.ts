/** The order in which the fair scheduler offers a node. It goes by use and weight, never by the shares. */
import { NOTHING, type Resource } from "../../../../../shared/protocol/resource.ts";
import type { AppAccount, Queue } from "../../../policy.ts";
import { demandOf, sizeWeight } from "../books.ts";
import { eachMin, sumOf } from "../measure.ts";

/** Compared figure by figure; the lower goes first. */
type Rank = readonly [number, number, number];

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

function sorted<Item>(items: Item[], rankOf: (item: Item) => Rank, tieBreak: (a: Item, b: Item) => number) {
  if (items.length < 2) return items;
  return items
    .map((item) => ({ item, rank: rankOf(item) }))
    .sort(
      ({ item: x, rank: a }, { item: y, rank: b }) =>
        a[0] - b[0] || a[1] - b[1] || a[2] - b[2] || tieBreak(x, y),
    )
    .map(({ item }) => item);
}

/** Use and outstanding asks, capped at each queue's maximum. */
export function queueDemand(queue: Queue): Resource {
  return eachMin(queue.spec.leaf ? demandOf(queue) : sumOf(queue.children, queueDemand), queue.max);
}

/** A child's own minimum counts, and not those below it (YARN-2151). */
export function childrenInOrder({ children, spec, partition }: Queue): Queue[] {
  const rankOf = (child: Queue) => {
    const { min, weight } = child.spec;
    if (spec.order === "drf") return drfRank(child.used, min, weight, partition.total);
    return fairRank(child.used, min.memory && Math.min(min.memory, queueDemand(child).memory), weight);
  };
  const wanting = children.filter((child) => child.pending.count > 0);
  return sorted(wanting, rankOf, (a, b) => (a.path < b.path ? -1 : 1));
}

export const appWeight = (account: AppAccount) =>
  account.queue.spec.sizeBasedWeight ? sizeWeight(account) : 1;

/** Sorts some of a leaf's apps. */
export function appsInOrder({ spec, partition }: Queue, apps: AppAccount[]): AppAccount[] {
  const rankOf = (account: AppAccount): Rank => {
    if (spec.order === "fifo") return [SATISFIED, 0, 0];
    if (spec.order === "drf") return drfRank(account.used, NOTHING, appWeight(account), partition.total);
    return fairRank(account.used, 0, appWeight(account));
  };
  return sorted(apps, rankOf, (a, b) => a.app.order - b.app.order);
}
