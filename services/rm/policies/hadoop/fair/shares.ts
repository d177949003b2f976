/** Instantaneous fair shares, from the queues down to the apps. Under `fair`, only memory is divided. */
import { NOTHING, type Resource } from "../../../../../shared/protocol/resource.ts";
import { fairShares } from "../../../../../shared/scenario/fair-shares.ts";
import type { AppAccount, Queue } from "../../../policy.ts";
import { whole } from "../books.ts";
import { Measure } from "../measure.ts";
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

/** A leaf's share, divided among its apps. */
interface Division {
  readonly sharesVersion: number;
  readonly appCount: number;
  readonly shareOf: (account: AppAccount) => Resource;
}

/** Keeps each leaf's division until its share, its apps or their weights change. */
export class AppShares {
  private readonly divisions = new Map<Queue, Division>();

  accountChanged({ queue }: AppAccount): void {
    if (queue.spec.sizeBasedWeight) this.divisions.delete(queue);
  }

  of(account: AppAccount): Resource {
    const { queue } = account;
    const { sharesVersion } = queue.partition;
    const appCount = queue.apps.length;
    let division = this.divisions.get(queue);
    if (division?.sharesVersion !== sharesVersion || division.appCount !== appCount) {
      division = { sharesVersion, appCount, shareOf: divide(queue) };
      this.divisions.set(queue, division);
    }
    return division.shareOf(account);
  }

  isShort(account: AppAccount): boolean {
    return isBelow(account.queue, account.used, this.of(account));
  }
}

function divide(leaf: Queue): Division["shareOf"] {
  const { apps, spec } = leaf;
  const share = queueShare(leaf);
  if (spec.order === "fifo")
    return (account) => (apps.some(({ app }) => isOlder(app, account.app)) ? NOTHING : share);
  const total = spec.order === "drf" ? share : { memory: share.memory, vcores: 0 };
  if (spec.sizeBasedWeight) return divideBySize(total, apps);
  // What the search in `fairShares` comes to for equal weights.
  const even = {
    memory: Math.ceil(total.memory / apps.length),
    vcores: Math.ceil(total.vcores / apps.length),
  };
  return () => even;
}

function divideBySize(total: Resource, apps: readonly AppAccount[]): Division["shareOf"] {
  const members = apps.map((account) => ({ weight: appWeight(account), min: 0, max: Infinity }));
  const memory = fairShares(total.memory, members);
  const vcores = total.vcores > 0 ? fairShares(total.vcores, members) : [];
  return (account) => {
    const index = apps.indexOf(account);
    return { memory: memory[index] ?? 0, vcores: vcores[index] ?? 0 };
  };
}
