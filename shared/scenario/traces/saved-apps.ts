/** A saved `/ws/v1/cluster/apps` has totals but no containers, so tasks are modelled to keep each app's total. */
import type { Resource } from "../../protocol/resource.ts";
import type { TaskGroup } from "../../protocol/work.ts";
import type { Where } from "../input-error.ts";
import type { Fields } from "./json-records.ts";
import { NO_AM, type Trace, type TraceJob, type TraceOptions } from "./trace.ts";

interface SavedApp {
  job: Omit<TraceJob, "am" | "tasks">;
  where: Where;
  isUnmanaged: boolean;
  launchMs: number;
  endMs: number;
  /** All that it held, and the part of that which was not lost to preemption. */
  heldMbMs: number;
  keptMbMs: number;
  vcoreMs: number;
  /** The mean age of its preempted containers. */
  victimAgeMs: number;
}

const GB = 1024;
/** Over an app's life, a cluster this full on average is taken to have held it back. */
const BUSY = 0.6;
/** An app that was held back asks at once for this many times what it got on average. */
const APPETITE = 2;
/** Victims are part of the way through their work. */
const LIFE_PER_VICTIM_AGE = 1.4;
const MOST_STAGES = 8;
/** Each stage costs a heartbeat or two, which must stay a small part of it. */
const SHORTEST_STAGE_MS = 120_000;
/** An AM's last heartbeat, and the NM's before it. */
const WIND_DOWN_MS = 2000;

export function readSavedApps(record: Fields, trace: Trace, options: TraceOptions): void {
  const listed = record.object("apps")?.objects("app") ?? [];
  const apps = listed.flatMap((app) => readApp(app.namedBy("id"), trace) ?? []);
  const { amMemory, clusterMemory = options.clusterMb } = options.savedApps;
  const meanLoadMb = loadOf(apps);
  trace.isDated = true;
  trace.note(
    "A list of apps has only totals, so tasks are modelled to keep each app's memorySeconds, less what preemption " +
      "took. The ResourceManager's log gives the real containers.",
  );
  for (const app of apps) {
    const wasHeldBack = app.victimAgeMs > 0 || meanLoadMb(app.job.atMs, app.endMs) >= BUSY * clusterMemory;
    trace.add({ ...app.job, ...modelled(app, amMemory, wasHeldBack) }, app.where);
  }
}

function readApp(app: Fields, trace: Trace): SavedApp | undefined {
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

  const preempted = figure("numNonAMContainerPreempted") + figure("numAMContainerPreempted");
  const name = app.text("name") ?? id;
  return {
    job: {
      name,
      queue: app.text("queue") ?? "default",
      user: app.text("user") ?? "default",
      atMs: startMs,
      priority: Math.trunc(figure("priority")) || undefined,
      label: app.text("appNodeLabelExpression")?.replace(/^<.*>$/, "") || undefined,
      recorded: hasEnded ? { startMs, endMs, preempted: Math.trunc(preempted) } : undefined,
    },
    where: app.where,
    isUnmanaged: app.text("unmanagedApplication") === "true",
    launchMs,
    endMs,
    heldMbMs,
    keptMbMs: heldMbMs - lostMbMs,
    vcoreMs: 1000 * figure("vcoreSeconds"),
    victimAgeMs: lostMbMs / (figure("preemptedResourceMB") || Infinity),
  };
}

/** The mean memory in use between two times, were each app's use spread evenly over its run. */
function loadOf(apps: SavedApp[]): (fromMs: number, toMs: number) => number {
  const steps = apps
    .flatMap(({ job, launchMs, endMs, heldMbMs }) => {
      const mb = heldMbMs / (endMs - launchMs);
      return [
        [job.atMs, 0],
        [launchMs, mb],
        [endMs, -mb],
      ] as const;
    })
    .sort(([a], [b]) => a - b);
  const usedUntil = new Map<number, number>();
  let [lastMs, loadMb, usedMbMs] = [0, 0, 0];
  for (const [atMs, changeMb] of steps) {
    usedMbMs += loadMb * (atMs - lastMs);
    usedUntil.set(atMs, usedMbMs);
    [lastMs, loadMb] = [atMs, loadMb + changeMb];
  }
  return (fromMs, toMs) => ((usedUntil.get(toMs) ?? 0) - (usedUntil.get(fromMs) ?? 0)) / (toMs - fromMs);
}

function modelled(app: SavedApp, amMemory: number, wasHeldBack: boolean): Pick<TraceJob, "am" | "tasks"> {
  const runMs = app.endMs - app.launchMs;
  const amMbMs = app.isUnmanaged ? 0 : amMemory * runMs;
  const taskMbMs = app.keptMbMs - amMbMs;
  // An app that held little more than an AM is one task, with no AM beside it.
  if (taskMbMs < 0.05 * amMbMs) {
    const memory = Math.max(GB, Math.floor(app.keptMbMs / runMs / GB) * GB);
    return {
      am: NO_AM,
      tasks: [{ count: 1, memory, vcores: 1, durationMs: Math.ceil(app.keptMbMs / memory) }],
    };
  }
  const perVcoreMb = (app.heldMbMs - amMbMs) / (app.vcoreMs - (app.isUnmanaged ? 0 : runMs));
  const memory = perVcoreMb > GB && perVcoreMb < Infinity ? Math.round(perVcoreMb / GB) * GB : GB;
  const busyMs = Math.max(runMs / 2, runMs - WIND_DOWN_MS);
  const task = { memory, vcores: 1 };
  const taskMs = taskMbMs / memory;
  return {
    am: app.isUnmanaged ? NO_AM : { memory: amMemory, vcores: 1 },
    tasks: wasHeldBack ? allAtOnce(task, taskMs, busyMs, app.victimAgeMs) : steadily(task, taskMs, busyMs),
  };
}

/** `taskMs` is the time that all the tasks take together. */
function allAtOnce(size: Resource, taskMs: number, busyMs: number, victimAgeMs: number): TaskGroup[] {
  const longestMs = Math.min(busyMs, Math.max(busyMs / APPETITE, victimAgeMs * LIFE_PER_VICTIM_AGE));
  const count = Math.ceil(taskMs / longestMs);
  return [{ count, ...size, durationMs: Math.ceil(taskMs / count) }];
}

/** The app's mean width throughout, in stages, so that a preemption does not cost a task the whole run. */
function steadily(size: Resource, taskMs: number, busyMs: number): TaskGroup[] {
  const stages = Math.max(1, Math.min(MOST_STAGES, Math.floor(busyMs / SHORTEST_STAGE_MS)));
  const stageMs = Math.ceil(busyMs / stages);
  const [count, restMs] = [Math.floor(taskMs / stages / stageMs), Math.ceil((taskMs / stages) % stageMs)];
  return Array.from({ length: stages }, (_, stage) => {
    const common = { name: `stage${stage + 1}`, ...size, after: stage > 0 ? `stage${stage}` : undefined };
    return [
      { ...common, count, durationMs: stageMs },
      { ...common, count: 1, durationMs: restMs },
    ];
  })
    .flat()
    .filter((group) => group.count * group.durationMs > 0);
}
