/** The order in which the capacity scheduler offers a node to queues and to apps. */
import type { AppAccount, Queue } from "../../../policy.ts";
import { charged, sizeWeight } from "../books.ts";
import { compareUtilization, type Measure } from "../measure.ts";

export function priorityOf({ parent, spec }: Queue): number {
  return parent?.spec.order === "priority-utilization" ? spec.priority : 0;
}

/** The children that want something: the emptiest first, and those with no guarantee last. */
export function childrenInOrder({ children }: Queue, measure: Measure): Queue[] {
  const wanting = children.filter((child) => child.pending.count > 0);
  if (wanting.length < 2) return wanting;
  const ranked = wanting.map((queue) => {
    const share = measure.share(queue.guarantee);
    return { queue, share, utilization: Math.fround(measure.share(charged(queue)) / (share || 1)) };
  });
  ranked.sort(
    (a, b) =>
      Number(a.share === 0) - Number(b.share === 0) ||
      compareUtilization(a.utilization, b.utilization, priorityOf(a.queue), priorityOf(b.queue)) ||
      b.share - a.share,
  );
  return ranked.map(({ queue }) => queue);
}

export function appsInOrder({ spec }: Queue, apps: readonly AppAccount[]): readonly AppAccount[] {
  if (spec.order !== "fair") return apps;
  const load = (app: AppAccount) => app.used.memory / ((spec.sizeBasedWeight && sizeWeight(app)) || 1);
  return apps.toSorted((a, b) => load(a) - load(b) || a.app.order - b.app.order);
}
