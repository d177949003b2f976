/** A saved `/ws/v1/cluster/apps` has totals but no containers, so tasks are modelled to keep each app's total. */
import type { Where } from "../../input-error.ts";
import type { Fields } from "../json-records.ts";
import { NO_AM, type Trace, type TraceJob, type TraceOptions } from "../trace.ts";
import { GB, meanVictimAgeMs, type Totals, tasksOf } from "./tasks.ts";
import { setPaces } from "./waiting.ts";

interface SavedApp extends Totals {
  job: Omit<TraceJob, "am" | "tasks">;
  where: Where;
}

export function readSavedApps(record: Fields, trace: Trace, options: TraceOptions): void {
  const { amMemory, clusterMemory } = options.savedApps;
  const listed = record.object("apps")?.objects("app") ?? [];
  const apps = listed.flatMap((app) => readApp(app.namedBy("id"), amMemory, trace) ?? []);
  trace.isDated = true;
  trace.note(
    "A list of apps has only totals, so tasks are modelled to keep each app's memorySeconds, less what preemption " +
      "took. Kills are only a rough guide. The ResourceManager's log gives the real containers.",
  );
  if (apps.length > 0 && !listed.some((app) => app.has("launchTime"))) {
    trace.note(
      "This list has no launchTime, so waits for an AM count as work. So do preempted runs, in a list of Hadoop 2.7.",
    );
  }
  const victimAgeMs = meanVictimAgeMs(apps);
  setPaces(apps, scaledTo(clusterMemory, options.memoryByLabel));
  for (const app of apps) trace.add(Object.assign(app.job, modelled(app, victimAgeMs)), app.where);
}

/** Each label keeps its share of the cluster. */
function scaledTo(clusterMb: number | undefined, memoryByLabel: Map<string, number>): Map<string, number> {
  if (clusterMb === undefined) return memoryByLabel;
  const givenMb = [...memoryByLabel.values()].reduce((sum, mb) => sum + mb, 0);
  return new Map([...memoryByLabel].map(([label, mb]) => [label, (mb * clusterMb) / givenMb]));
}

function readApp(app: Fields, amMemory: number, trace: Trace): SavedApp | undefined {
  const id = app.text("id") ?? app.missing("id");
  const figure = (key: string) => Math.max(0, app.number(key) ?? 0);
  const startMs = app.count("startedTime") ?? app.missing("startedTime");
  const hasEnded = figure("finishedTime") > 0;
  const endMs = hasEnded ? figure("finishedTime") : startMs + figure("elapsedTime");
  const launchMs = Math.max(startMs, figure("launchTime"));
  const heldMbMs = 1000 * (app.number("memorySeconds") ?? app.missing("memorySeconds"));
  const lostMbMs = 1000 * figure("preemptedMemorySeconds");
  if (heldMbMs <= lostMbMs || endMs <= launchMs) {
    trace.tally("app", "left out for never running", id);
    return undefined;
  }
  if (!hasEnded) trace.tally("app", "still ran when the list was saved; what was to come is left out", id);

  const lostTasks = figure("numNonAMContainerPreempted");
  const preempted = lostTasks + figure("numAMContainerPreempted");
  const victimsMb = figure("preemptedResourceMB");
  const showsTaskSize = victimsMb > 0 && lostTasks >= 1 && lostTasks === preempted;
  const queue = app.text("queue") ?? "default";
  const label = app.text("appNodeLabelExpression")?.replace(/^<.*>$/, "") ?? "";
  const name = app.text("name") ?? id;
  const ams = app.text("unmanagedApplication") === "true" ? 0 : 1;
  const amMbMs = ams * amMemory * (endMs - launchMs);
  return {
    job: {
      name,
      queue,
      user: app.text("user") ?? "default",
      atMs: startMs,
      priority: Math.trunc(figure("priority")) || undefined,
      label: label || undefined,
      recorded: hasEnded ? { startMs, endMs, preempted: Math.trunc(preempted) } : undefined,
    },
    where: app.where,
    queue,
    label,
    submittedMs: startMs,
    launchMs,
    endMs,
    amMb: ams * amMemory,
    tasksMbMs: Math.max(0, heldMbMs - amMbMs),
    keptMbMs: heldMbMs - amMbMs - lostMbMs,
    tasksVcoreMs: 1000 * figure("vcoreSeconds") - ams * (endMs - launchMs),
    wasPreempted: preempted > 0,
    victimsMb,
    lostMbMs,
    victim: showsTaskSize
      ? { memory: victimsMb / lostTasks, vcores: figure("preemptedResourceVCores") / lostTasks }
      : undefined,
    needed: 1,
    filledPartition: false,
  };
}

function modelled(app: Totals, victimAgeMs: number): Pick<TraceJob, "am" | "tasks"> {
  const { amMb, keptMbMs, launchMs, endMs } = app;
  const amMbMs = amMb * (endMs - launchMs);
  if (keptMbMs >= 0.05 * amMbMs)
    return { am: amMb ? { memory: amMb, vcores: 1 } : NO_AM, tasks: tasksOf(app, victimAgeMs) };
  // An app that held little more than an AM is one task, with no AM beside it.
  const allMbMs = amMbMs + keptMbMs;
  const memory = Math.max(GB, Math.floor(allMbMs / (endMs - launchMs) / GB) * GB);
  return { am: NO_AM, tasks: [{ count: 1, memory, vcores: 1, durationMs: Math.ceil(allMbMs / memory) }] };
}
