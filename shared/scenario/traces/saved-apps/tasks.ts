/** Tasks that hold an app's total, and that take as long as it would have taken without waiting. */
import type { Resource } from "../../../protocol/resource.ts";
import type { TaskGroup } from "../../../protocol/work.ts";
import type { Holding, Pace } from "./waiting.ts";

export interface Totals extends Holding {
  /** The part of `tasksMbMs` that was not lost to preemption. */
  keptMbMs: number;
  tasksVcoreMs: number;
  /** The sizes of its preempted containers, together, and what they had held. */
  victimsMb: number;
  lostMbMs: number;
}

export function meanVictimAgeMs(apps: Totals[]): number {
  const sumOf = (key: "victimsMb" | "lostMbMs") => apps.reduce((sum, app) => sum + app[key], 0);
  return sumOf("lostMbMs") / (sumOf("victimsMb") || Infinity);
}

export const GB = 1024;
/** Hadoop's default for the largest container. */
const MOST_VCORES = 4;
/** Victims are part of the way through their work. */
const LIFE_PER_VICTIM_AGE = 1.4;
const STAGES = Array.from({ length: 8 }, (_, index) => `stage${index + 1}`);
/** Each stage costs a heartbeat or two, which must stay a small part of it. */
const LONG_STAGE_MS = 120_000;
const SHORT_STAGE_MS = 15_000;
const BETWEEN_STAGES_MS = 1500;
/** On a contended cluster, a second wave of tasks takes time to get its room. */
const NET_OF_REFILLING = 0.9;
/** An AM's last heartbeat, and the NM's before it. */
const WIND_DOWN_MS = 2000;
/** Jobs start wide and end narrow. These are the lengths of the other three quarters of tasks, to the first's. */
const TAPER = [5 / 6, 4 / 6, 3 / 6];
const TAPERED_MEAN = 0.75;

type Batch = Pick<TaskGroup, "count" | "durationMs">;

/** `victimAgeMs` is the mean over all the apps, and 0 if the cluster preempted nothing. */
export function tasksOf(pace: Pace<Totals>, victimAgeMs: number): TaskGroup[] {
  const { app } = pace;
  const { stages, aloneMs } = planOf(pace, victimAgeMs);
  const { memory, vcores } = sizeOf(app, aloneMs);
  const workMs = app.keptMbMs / memory;
  // With less than one task's worth to do, it spent the rest of its time in its AM.
  if (workMs < aloneMs)
    return [{ count: 1, memory, vcores, durationMs: Math.ceil(workMs), atMs: Math.floor(aloneMs - workMs) }];
  const shape = pace.filledCluster ? level : tapered;
  const batches = shape(workMs / stages, Math.ceil(aloneMs / stages));
  return STAGES.slice(0, stages).flatMap((name, index) => {
    const after = index > 0 ? STAGES[index - 1] : undefined;
    return batches.map(({ count, durationMs }) => ({ name, count, memory, vcores, durationMs, after }));
  });
}

/**
 * A long app comes in stages, so that a preemption does not cost a task the whole run. Where the victims show that
 * tasks are short, so does a short one.
 */
function planOf(pace: Pace<Totals>, victimAgeMs: number) {
  const lifeMs = meanVictimAgeMs([pace.app]) * LIFE_PER_VICTIM_AGE;
  const wholeMs = timeAlone(pace, lifeMs);
  const fitting = Math.floor(wholeMs / Math.max(LONG_STAGE_MS, lifeMs));
  const stages = Math.max(1, Math.min(STAGES.length, fitting));
  if (pace.filledCluster) return { stages, aloneMs: wholeMs * NET_OF_REFILLING };
  const taskMs = Math.max(SHORT_STAGE_MS, lifeMs, victimAgeMs * LIFE_PER_VICTIM_AGE);
  if (victimAgeMs === 0 || wholeMs < 2 * taskMs) return { stages, aloneMs: wholeMs };
  return { stages: Math.max(2, stages), aloneMs: wholeMs * NET_OF_REFILLING - BETWEEN_STAGES_MS };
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
