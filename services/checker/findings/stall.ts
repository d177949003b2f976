/** An app that the run leaves with no task running, though it has work to do and should be doing it. */
import { formatCountOf, formatDuration, formatMemory } from "../../../shared/format/units.ts";
import type { AppAccount } from "../books/accounts.ts";
import type { Books } from "../books/books.ts";
import { becauseOf } from "../explain/reasons.ts";
import { finding } from "../remarks.ts";
import { patienceMs } from "./patience.ts";
import { entitledSinceMs } from "./starvation.ts";

export function judgeStalls(books: Books): void {
  const open = [...books.apps.values()].filter((app) => app.endedMs === undefined);
  // No task runs anywhere, and not because an app with no tasks keeps its AM on purpose.
  const deadlocked = open.every(
    (app) => app.taskContainers === 0 && (app.containers === 0 || app.tasks.total > 0),
  );
  const limitMs = books.end?.reason === "settled" ? 0 : patienceMs(books);
  for (const app of open) {
    const idleMs = books.nowMs - Math.max(app.lastChangeMs, books.upsetMs);
    if (app.taskContainers > 0 || idleMs <= limitMs) continue;
    const problem =
      app.pendingMb > 0 ? unserved(books, app, deadlocked, limitMs) : silent(books, app, limitMs);
    if (!problem) continue;
    const describe = () => `${app.name} has stood still for ${formatDuration(idleMs)}: ${problem}`;
    finding(books, "stall", books.nowMs - idleMs, describe);
  }
}

/** Waiting behind others' tasks is no stall, unless the guarantee covers the ask and the queue gets nothing. */
function unserved(books: Books, app: AppAccount, deadlocked: boolean, limitMs: number): string | undefined {
  const deniedMs = books.nowMs - Math.max(entitledSinceMs(books, app), app.queue.lastGrantMs);
  if (deniedMs <= limitMs && !deadlocked) return undefined;
  const what = app.asks.has("am") ? "its AM" : formatMemory(app.pendingMb);
  return `it is waiting for ${what}${becauseOf(books, app)}`;
}

/** An AM that has work left and asks for nothing has lost track of a container, as in YARN-1408. */
function silent({ nowMs }: Books, { spec, tasks, submittedMs }: AppAccount, limitMs: number) {
  if (!spec || tasks.done >= tasks.total) return undefined;
  const scheduled = spec.tasks.some(
    ({ atMs = 0, withdrawAtMs }) => withdrawAtMs !== undefined || submittedMs + atMs + limitMs > nowMs,
  );
  if (scheduled) return undefined;
  return `it has ${formatCountOf(tasks.total - tasks.done, "task")} left, and asks for nothing`;
}
