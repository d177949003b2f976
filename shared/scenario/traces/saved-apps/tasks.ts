/** Tasks that hold an app's total, and that take as long as it would have taken without waiting. */
import type { Resource } from "../../../protocol/resource.ts";
import type { TaskGroup } from "../../../protocol/work.ts";
import type { Holding, Pace } from "./waiting.ts";

export interface Totals extends Holding {
  /** The part of `tasksMbMs` that was not lost to preemption. */
  keptMbMs: number;
  tasksVcoreMs: number;
  /** The mean age of its preempted containers. */
  victimAgeMs: number;
}

export const GB = 1024;
/** Hadoop's default for the largest container. */
const MOST_VCORES = 4;
/** Victims are part of the way through their work. */
const LIFE_PER_VICTIM_AGE = 1.4;
const STAGES = Array.from({ length: 8 }, (_, index) => `stage${index + 1}`);
/** Each stage costs a heartbeat or two, which must stay a small part of it. */
const SHORTEST_STAGE_MS = 120_000;
/** An AM's last heartbeat, and the NM's before it. */
const WIND_DOWN_MS = 2000;
/** Jobs start wide and end narrow. These are the lengths of the other three quarters of tasks, to the first's. */
const TAPER = [5 / 6, 4 / 6, 3 / 6];
const TAPERED_MEAN = 0.75;

type Batch = Pick<TaskGroup, "count" | "durationMs">;

/** A long app comes in stages, so that a preemption does not cost a task the whole run. */
export function tasksOf(pace: Pace<Totals>): TaskGroup[] {
  const { app } = pace;
  const lifeMs = app.victimAgeMs * LIFE_PER_VICTIM_AGE;
  const aloneMs = timeAlone(pace, lifeMs);
  const { memory, vcores } = sizeOf(app, aloneMs);
  const fitting = Math.floor(aloneMs / Math.max(SHORTEST_STAGE_MS, lifeMs));
  const stages = Math.max(1, Math.min(STAGES.length, fitting));
  const workMs = app.keptMbMs / memory;
  // With less than one task's worth to do, it spent the rest of its time in its AM.
  if (workMs < aloneMs)
    return [{ count: 1, memory, vcores, durationMs: Math.ceil(workMs), atMs: Math.floor(aloneMs - workMs) }];
  const shape = stages > 1 || pace.filledCluster ? level : tapered;
  const batches = shape(workMs / stages, Math.ceil(aloneMs / stages));
  return STAGES.slice(0, stages).flatMap((name, index) => {
    const after = index > 0 ? STAGES[index - 1] : undefined;
    return batches.map(({ count, durationMs }) => ({ name, count, memory, vcores, durationMs, after }));
  });
}

function timeAlone({ app, needed, filledCluster }: Pace<Totals>, leastMs: number): number {
  const runMs = app.endMs - app.launchMs;
  const busyMs = Math.max(runMs / 2, runMs - WIND_DOWN_MS);
  // A kill costs the lost run, and about as long again in waiting for the next.
  const unharmed = filledCluster ? 1 : (app.keptMbMs / app.tasksMbMs) ** 2;
  return Math.min(busyMs, Math.max(leastMs, busyMs * needed * unharmed));
}

/** The app's memory for each vcore, in whole GB. An AM larger than we assume must not make that vast. */
function sizeOf({ tasksMbMs, tasksVcoreMs, keptMbMs }: Totals, aloneMs: number): Resource {
  const gbPerVcore = tasksVcoreMs > 0 ? tasksMbMs / tasksVcoreMs / GB : 1;
  const widthGb = Math.floor(keptMbMs / aloneMs / GB);
  return {
    memory: GB * Math.max(1, Math.min(Math.round(gbPerVcore), widthGb)),
    vcores: Math.max(1, Math.min(Math.round(1 / gbPerVcore), MOST_VCORES)),
  };
}

/** `workMs` is the time that all the tasks take together. */
function level(workMs: number, longestMs: number): Batch[] {
  return [
    { count: Math.floor(workMs / longestMs), durationMs: longestMs },
    { count: 1, durationMs: Math.ceil(workMs % longestMs) },
  ].filter(({ count, durationMs }) => count * durationMs > 0);
}

function tapered(workMs: number, longestMs: number): Batch[] {
  const count = Math.ceil(workMs / (longestMs * TAPERED_MEAN));
  const upTo = (quarter: number) => Math.floor((count * quarter) / 4);
  if (upTo(1) === 0) return level(workMs, longestMs);
  const rest = TAPER.map((length, index) => ({ count: upTo(index + 2) - upTo(index + 1), length }));
  const unitMs = (workMs - upTo(1) * longestMs) / rest.reduce((sum, one) => sum + one.count * one.length, 0);
  return [
    { count: upTo(1), durationMs: longestMs },
    ...rest.map((one) => ({ count: one.count, durationMs: Math.ceil(one.length * unitMs) })),
  ];
}
