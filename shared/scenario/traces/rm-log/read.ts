import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { formatCountOf } from "../../../format/units.ts";
import type { TaskGroup } from "../../../protocol/work.ts";
import { type Opened, wholeLines } from "../bytes.ts";
import { NO_AM, type Trace, type TraceJob } from "../trace.ts";
import { History } from "./history.ts";
import { readLines, timeOf } from "./lines.ts";
import type { LoggedApp } from "./logged-app.ts";
import { inferPlaces } from "./places.ts";

/** When a log begins, or undefined if this is not the start of one. */
export function logStartOf(head: string): number | undefined {
  return timeOf(
    /^\W{0,4}\d[\d/-]{7,9}[ T]\d\d:\d\d:\d\d.{0,80}\b(INFO|WARN|DEBUG|ERROR)\b/m.exec(head)?.[0] ?? "",
  );
}

/** `rm.log.1`, `rm.log.2.gz` or `rm.log.2024-03-01`, beside `rm.log`. */
export function rotatedPiecesOf(file: string): string[] {
  const stem = basename(file).replace(/\.gz$/, "");
  const isPiece = (name: string) =>
    name.startsWith(stem) && /^[.-]\d[\d_.-]*(\.gz)?$/.test(name.slice(stem.length));
  return readdirSync(dirname(file))
    .filter(isPiece)
    .map((name) => join(dirname(file), name));
}

/** Reads the pieces of one ResourceManager's log, oldest first. */
export async function readLog(pieces: Opened[], trace: Trace): Promise<void> {
  const history = new History();
  for (const { file, chunks } of pieces.toSorted(
    (a, b) => (logStartOf(a.head) ?? 0) - (logStartOf(b.head) ?? 0),
  )) {
    for await (const block of wholeLines(chunks, file)) readLines(block.toString("latin1"), history);
  }
  history.close();

  trace.isDated = true;
  trace.note(
    "The log gives each container's size and run time. Waits, and runs cut short by a kill, are left out.",
  );
  if (pieces.length > 1) trace.note(`The log was read in ${pieces.length} pieces.`);
  if (history.hasOldFairPreemption) {
    trace.note(
      "This log shows Hadoop 2.7's fair preemption. The replay follows that of 3.4, which can kill many times more.",
    );
  }
  for (const [name, node] of history.nodes) trace.nodes.set(name, { ...node, rack: history.racks.get(name) });
  if (history.nodesRegistered < history.nodes.size) {
    trace.nodesNote = "The nodes are those that ran a container in the log; --nodes gives the whole cluster.";
  }
  if (history.earlierContainers > 0) {
    trace.note(
      `${formatCountOf(history.earlierContainers, "container")} left out for starting before the log does.`,
    );
  }
  if (history.unsizedContainers > 0) {
    const advice = "Under the fair scheduler, sizes are in RMAuditLogger's lines: log those to the same file";
    trace.note(
      `${formatCountOf(history.unsizedContainers, "container")} left out for having no size in the log. ${advice}.`,
    );
  }
  for (const [digits, app] of history.apps) {
    const job = jobOf(`application_${digits}`, app, history.nowMs, trace);
    if (!job) continue;
    inferPlaces(job.tasks, history.nodes);
    trace.add(job, { file: pieces[0]?.file ?? "" });
  }
  if (history.roundMs !== undefined) trace.roundAfterFirstJobMs = history.roundMs - trace.firstJobMs;
}

function jobOf(id: string, app: LoggedApp, logEndMs: number, trace: Trace): TraceJob | undefined {
  const { submittedMs, endedMs, am, queue } = app;
  const tasks = worked(app.tasks);
  const leftOut = (why: string) => void trace.tally("app", `left out for ${why}`, id);
  if (submittedMs === undefined && (tasks.length === 0 || !queue))
    return leftOut("starting before the log does");
  if (!am?.size && tasks.length === 0) return leftOut("never starting in the log");
  if (submittedMs === undefined)
    trace.tally("app", "started before the log does; what ran until then is left out", id);
  if (endedMs === undefined)
    trace.tally("app", "still ran when the log ends; what was to come is left out", id);

  // An AM that did all its work itself is one task, with no AM beside it.
  const alone = am?.size &&
    tasks.length === 0 && { count: 1, ...am.size, durationMs: (endedMs ?? logEndMs) - am.allocatedMs };
  const isWhole = submittedMs !== undefined && endedMs !== undefined;
  return {
    name: app.name || id,
    queue: queue || "default",
    user: app.user || "default",
    atMs: submittedMs ?? app.firstSeenMs,
    priority: app.priority || undefined,
    // Tasks would inherit it, though often only the AM is bound to a label.
    label: tasks.every(({ label }) => label) ? app.label : undefined,
    am: am?.size && !alone ? am.size : NO_AM,
    tasks: alone ? [{ ...alone, durationMs: Math.max(1, alone.durationMs) }] : tasks,
    recorded: isWhole ? { startMs: submittedMs, endMs: endedMs, preempted: app.preempted } : undefined,
  };
}

/** A stage in which nothing was work cannot be waited for. */
function worked(all: TaskGroup[]): TaskGroup[] {
  const tasks = all.filter(({ count }) => count > 0);
  const stages = new Set(tasks.map(({ name }) => name));
  for (const task of tasks) if (!stages.has(task.after)) task.after = undefined;
  return tasks;
}
