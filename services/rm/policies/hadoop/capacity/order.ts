/** The order in which the capacity scheduler offers a node to queues and to apps. */
import type { AppAccount, Queue } from "../../../policy.ts";
import { byRank, Lineup, priorityOf, type Rank } from "../../lineup.ts";
import { charged, measureOf, sizeWeight } from "../books.ts";
import { childLineup } from "../views.ts";

/**
 * Those with no guarantee go last, and those under theirs first. Within each group it is the higher priority,
 * then the emptier, then the larger.
 */
export function lineUpChildren({ children, partition }: Queue): Lineup<Queue> {
  const measure = measureOf(partition);
  return childLineup(children, (queue) => {
    const share = measure.share(queue.guarantee);
    const utilization = Math.fround(measure.share(charged(queue)) / (share || 1));
    return [Number(share === 0), Number(utilization >= 1), -priorityOf(queue), utilization, -share];
  });
}

function appRank(account: AppAccount): Rank {
  const { queue, used, app } = account;
  return [used.memory / ((queue.spec.sizeBasedWeight && sizeWeight(account)) || 1), app.order];
}

export const lineUpAskers = () =>
  new Lineup((account: AppAccount) => (account.asks.length > 0 ? appRank(account) : undefined));

/** All of a leaf's apps, whether or not they want anything. */
export function appsInOrder({ spec, apps }: Queue): readonly AppAccount[] {
  if (spec.order !== "fair") return apps;
  return apps
    .map((item) => ({ item, rank: appRank(item) }))
    .sort(byRank)
    .map(({ item }) => item);
}
