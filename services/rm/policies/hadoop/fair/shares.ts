/** Instantaneous fair shares, from the queues down to the apps. Under `fair`, only memory is divided. */
import { NOTHING, type Resource } from "../../../../../shared/protocol/resource.ts";
import { ROUNDING_ERROR } from "../../../ledger/tally.ts";
import type { AppAccount, Cluster, Queue } from "../../../policy.ts";
import { whole } from "../books.ts";
import { Measure } from "../measure.ts";
import { AppViews, type View } from "../views.ts";
import { appWeight, isOlder } from "./order.ts";

/** Only `drf` looks at vcores, although they always have to fit. */
export const measureIn = ({ spec, partition }: Queue) => new Measure(spec.order === "drf", partition.total);

/** By memory, or under `drf` by the dominant share alone. */
export function isBelow(queue: Queue, amount: Resource, line: Resource): boolean {
  if (queue.spec.order !== "drf") return amount.memory < line.memory;
  const measure = measureIn(queue);
  return measure.share(amount) < measure.share(line);
}

export function queueShare({ guarantee, parent }: Queue): Resource {
  const { memory, vcores } = whole(guarantee);
  return { memory, vcores: !parent || parent.spec.order === "drf" ? vcores : 0 };
}

/** What the search in `fairShares` comes to for equal weights, and to within 1 MB for others. */
function partOf(leaf: Queue, fraction: number): Resource {
  const { memory, vcores } = queueShare(leaf);
  const part = (total: number) => Math.max(0, Math.ceil(total * fraction - ROUNDING_ERROR));
  return { memory: part(memory), vcores: leaf.spec.order === "drf" ? part(vcores) : 0 };
}

/** The weights of a leaf's apps, added up. */
class Weights implements View<AppAccount> {
  private sum = 0;
  private readonly byApp = new Map<AppAccount, number>();

  updateAll(accounts: readonly AppAccount[]): void {
    for (const account of accounts) {
      const weight = appWeight(account);
      this.sum += weight - (this.byApp.get(account) ?? 0);
      if (weight > 0) this.byApp.set(account, weight);
      else this.byApp.delete(account);
    }
  }

  fractionOf(account: AppAccount): number {
    const weight = this.byApp.get(account);
    return weight ? weight / this.sum : 0;
  }
}

interface EvenShare {
  readonly sharesVersion: number;
  readonly appCount: number;
  readonly share: Resource;
}

export class AppShares {
  private readonly even = new Map<Queue, EvenShare>();
  /** Read only under `sizeBasedWeight`. */
  private readonly weights: AppViews<Weights>;

  constructor(cluster: Cluster) {
    this.weights = new AppViews(cluster, () => new Weights());
  }

  accountChanged(account: AppAccount): void {
    this.weights.accountChanged(account);
  }

  of(account: AppAccount): Resource {
    const { queue } = account;
    if (queue.spec.order === "fifo") return isOldest(account) ? queueShare(queue) : NOTHING;
    if (queue.spec.sizeBasedWeight) return partOf(queue, this.weights.of(queue).fractionOf(account));
    return this.evenShareIn(queue);
  }

  isShort(account: AppAccount): boolean {
    return isBelow(account.queue, account.used, this.of(account));
  }

  private evenShareIn(leaf: Queue): Resource {
    const { sharesVersion } = leaf.partition;
    const appCount = leaf.apps.length;
    let kept = this.even.get(leaf);
    if (kept?.sharesVersion !== sharesVersion || kept.appCount !== appCount) {
      kept = { sharesVersion, appCount, share: partOf(leaf, 1 / appCount) };
      this.even.set(leaf, kept);
    }
    return kept.share;
  }
}

const isOldest = ({ app, queue }: AppAccount) => !queue.apps.some((other) => isOlder(other.app, app));
