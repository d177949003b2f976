/** Each queue's use, demand and guarantee, and how far it is short. */
import { NOTHING, type Resource } from "../../../shared/protocol/resource.ts";
import { shareOut } from "../../../shared/scenario/guarantees.ts";
import type { PreemptionFigures } from "../summary.ts";
import type { AppAccount, Portion, QueueAccount, Standing } from "./accounts.ts";
import { add, nothing } from "./amounts.ts";
import { type Books, countsVcores } from "./books.ts";

export function portionOf({ portions }: QueueAccount, label: string): Portion {
  for (const portion of portions) if (portion.label === label) return portion;
  const portion = { label, used: nothing(), pending: nothing(), guarantee: nothing() };
  portions.push(portion);
  return portion;
}

export function memoryOf({ portions }: QueueAccount, kind: "used" | "pending" | "guarantee"): number {
  let memory = 0;
  for (const portion of portions) memory += portion[kind].memory;
  return memory;
}

export function standingOf(queue: QueueAccount): Standing {
  return {
    path: queue.spec.path,
    usedMb: memoryOf(queue, "used"),
    guaranteeMb: memoryOf(queue, "guarantee"),
  };
}

/** Adds so many containers of a size to the use, and to the demand, of an app and its queues. */
export function charge(
  books: Books,
  app: AppAccount,
  label: string,
  size: Resource,
  used: number,
  pending: number,
): void {
  app.usedMb += size.memory * used;
  app.pendingMb += size.memory * pending;
  app.lastChangeMs = books.nowMs;
  for (let queue: QueueAccount | undefined = app.queue; queue; queue = queue.parent) {
    const portion = portionOf(queue, label);
    add(portion.used, size, used);
    add(portion.pending, size, pending);
    assess(books, queue);
  }
}

/** Adds to a figure of an app and its queues. The root's figures are the run's. */
export function tally(app: AppAccount, figure: keyof PreemptionFigures, amount = 1): void {
  app.preemption[figure] += amount;
  for (let queue: QueueAccount | undefined = app.queue; queue; queue = queue.parent) {
    queue.preemption[figure] += amount;
  }
}

/** Brings a queue's shortfall, and its sums over time, up to now. */
export function assess(books: Books, queue: QueueAccount): void {
  const { nowMs } = books;
  const elapsedMs = nowMs - queue.assessedMs;
  if (queue.shortMb > 0) {
    queue.starvedMbMs += queue.shortMb * elapsedMs;
    queue.starvedMs += elapsedMs;
    queue.longestStarvedMs = Math.max(queue.longestStarvedMs, nowMs - queue.shortSinceMs);
  } else if (elapsedMs > 0) {
    // A relief that lasts no time does not end a stretch.
    queue.shortSinceMs = nowMs;
  }
  queue.assessedMs = nowMs;
  let shortMb = 0;
  for (const portion of queue.portions) shortMb += shortfallMb(books, portion);
  if (shortMb > queue.shortMb) queue.shortGrewMs = nowMs;
  const afresh = queue.shortSinceMs === nowMs || queue.lastGrantMs === nowMs;
  queue.leastShortMb = afresh ? shortMb : Math.min(queue.leastShortMb, shortMb);
  queue.shortMb = shortMb;
}

function shortfallMb(books: Books, { used, pending, guarantee }: Portion): number {
  if (pending.memory <= 0) return 0;
  let shortMb = Math.min(pending.memory, guarantee.memory - used.memory);
  if (countsVcores(books) && pending.vcores > 0) {
    shortMb = Math.min(shortMb, ((guarantee.vcores - used.vcores) * pending.memory) / pending.vcores);
  }
  // A guarantee is not rounded, and less than a megabyte is no shortfall.
  return Math.max(0, Math.floor(shortMb + 1e-6));
}

/** Works the guarantees out again, if the nodes, the queues or the active leaves have changed. */
export function refreshShares(books: Books): void {
  if (!books.sharesStale) return;
  books.sharesStale = false;
  const { queues, revision, root } = books;
  const isActive = ({ path }: { path: string }) => (queues.get(path)?.runnableApps ?? 0) > 0;
  const scheduler = { type: revision.scheduler.type, root: root.spec };
  const before = books.sharing;
  books.sharing = [];
  for (const { portions } of before) for (const portion of portions) portion.guarantee = NOTHING;
  for (const [label, total] of books.totals) {
    const options = { label, isActive, propagatesMinimums: true, activeOnly: true };
    shareOut(scheduler, total, options, ({ path }, { guarantee }) => {
      const queue = queues.get(path);
      if (!queue) return;
      portionOf(queue, label).guarantee = guarantee;
      books.sharing.push(queue);
    });
  }
  // Only a queue that was short, or that wants something, can stand differently now.
  for (const queue of before) if (queue.shortMb > 0) assess(books, queue);
  for (const queue of books.sharing)
    if (queue.shortMb === 0 && memoryOf(queue, "pending") > 0) assess(books, queue);
}

export function assessAll(books: Books): void {
  refreshShares(books);
  for (const queue of books.queues.values()) assess(books, queue);
}

/** Guarantees matter to the sums only while somebody waits, so they are worked out no sooner. */
export function advanceClock(books: Books, nowMs: number): void {
  if (books.sharesStale && memoryOf(books.root, "pending") > 0) refreshShares(books);
  books.nowMs = nowMs;
}

export function setRunnable(books: Books, app: AppAccount, runnable: boolean): void {
  if (app.runnable === runnable) return;
  app.runnable = runnable;
  const { queue } = app;
  queue.runnableApps += runnable ? 1 : -1;
  const turned = queue.runnableApps === (runnable ? 1 : 0);
  if (turned && books.revision.scheduler.type === "fair") books.sharesStale = true;
}
