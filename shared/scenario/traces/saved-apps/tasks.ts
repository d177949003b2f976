/** Tasks that hold an app's total, and that take as long as it would have taken without waiting. */
import type { Resource } from "../../../protocol/resource.ts";
import type { TaskGroup } from "../../../protocol/work.ts";
import type { Paced } from "./waiting.ts";

export interface Totals extends Paced {
  /** The part of `tasksMbMs` that was not lost to preemption. */
  keptMbMs: number;
  tasksVcoreMs: number;
  /** The sizes of its preempted containers, together, and what they had held. */
  victimsMb: number;
  lostMbMs: number;
  /** The mean of those sizes, if they were all tasks. */
  victim: Resource | undefined;
}

export function meanVictimAgeMs(apps: Totals[]): number {
  const sumOf = (key: "victimsMb" | "lostMbMs") => apps.reduce((sum, app) => sum + app[key], 0);
  return sumOf("lostMbMs") / (sumOf("victimsMb") || Infinity);
}

export const GB = 1024;
/** Hadoop's default for the largest container. */
const MOST_VCORES = 4;
/** Victims are half of the way through their work, on average. */
const LIFE_PER_VICTIM_AGE = 2;
/** An app that lost containers was over its share, and so waited more than the apps beside it. */
const NEEDED_BY_VICTIM = 0.8;
/** A container is held for half a heartbeat before its task and half after, and will be again in the replay. */
const HELD_IDLE_MS = 1000;
/** The heartbeats that carry a stage's asks, and the news of its end. */
const BETWEEN_STAGES_MS = 1500;
/** Those heartbeats must stay a small part of a stage. */
const SHORT_STAGE_MS = 15_000;
const LONG_ROUND_MS = 240_000;
const MOST_ROUNDS = 4;
const STAGES = Array.from({ length: 2 * MOST_ROUNDS }, (_, index) => `stage${index + 1}`);
/** On a contended cluster, a second wave of tasks takes time to get its room. */
const NET_OF_REFILLING = 0.96;
/** The width of a narrow stage, to that of the wide one before it. */
const NARROW = 1 / 3;
/** A wide stage thins out. These are the lengths of the other three quarters of its tasks, to the first's. */
const TAPER = [5 / 6, 4 / 6, 3 / 6];
const TAPERED_MEAN = 0.75;

/** Its duration is for how long each container is held. */
type Batch = { count: number; durationMs: number };

/** `victimAgeMs` is the mean over all the apps, and 0 if the cluster preempted nothing. */
export function tasksOf(app: Totals, victimAgeMs: number): TaskGroup[] {
  const aloneMs = timeAlone(app);
  const { memory, vcores } = sizeOf(app, aloneMs);
  const workMs = app.keptMbMs / memory;
  // With less than one task's worth to do, it spent the rest of its time in its AM.
  if (workMs < aloneMs)
    return [{ count: 1, memory, vcores, durationMs: ranMs(workMs), atMs: Math.floor(aloneMs - workMs) }];
  const lifeMs = LIFE_PER_VICTIM_AGE * Math.max(victimAgeMs, meanVictimAgeMs([app]));
  // A long app repeats itself, so that a preemption does not cost a task half of the run.
  const rounds = Math.max(1, Math.min(MOST_ROUNDS, Math.floor(aloneMs / Math.max(LONG_ROUND_MS, lifeMs))));
  const round = app.filledPartition
    ? [level(workMs / rounds, aloneMs / rounds)]
    : wideThenNarrow(workMs / rounds, aloneMs / rounds, lifeMs);
  return STAGES.slice(0, rounds * round.length).flatMap((name, index) => {
    const after = index > 0 ? STAGES[index - 1] : undefined;
    const batches = round[index % round.length] ?? [];
    return batches.map(({ count, durationMs }) => ({
      name,
      count,
      memory,
      vcores,
      durationMs: ranMs(durationMs),
      after,
    }));
  });
}

const ranMs = (heldMs: number) => Math.ceil(Math.max(heldMs / 2, heldMs - HELD_IDLE_MS));

function timeAlone(app: Totals): number {
  const runMs = app.endMs - app.launchMs;
  const busyMs = Math.max(runMs / 2, runMs - BETWEEN_STAGES_MS);
  if (app.filledPartition) return busyMs * app.needed * NET_OF_REFILLING;
  const unharmed = app.wasPreempted ? (NEEDED_BY_VICTIM * app.keptMbMs) / app.tasksMbMs : 1;
  return Math.min(busyMs, Math.max(meanVictimAgeMs([app]), busyMs * app.needed * unharmed));
}

/** That of its victims, or else its memory for each vcore. An AM larger than we assume must not make that vast. */
function sizeOf({ victim, tasksMbMs, tasksVcoreMs, keptMbMs }: Totals, aloneMs: number): Resource {
  const whole = (amount: number, most = Infinity) => Math.max(1, Math.min(Math.round(amount), most));
  if (victim) return { memory: GB * whole(victim.memory / GB), vcores: whole(victim.vcores) };
  const gbPerVcore = tasksVcoreMs > 0 ? tasksMbMs / tasksVcoreMs / GB : 1;
  const widthGb = Math.floor(keptMbMs / aloneMs / GB);
  return { memory: GB * whole(gbPerVcore, widthGb), vcores: whole(1 / gbPerVcore, MOST_VCORES) };
}

/** As maps and then reduces. The wide stage takes half of the time, or more if the victims show that tasks are longer. */
function wideThenNarrow(workMs: number, bothMs: number, lifeMs: number): Batch[][] {
  const wideMs = Math.max(bothMs / 2, lifeMs, SHORT_STAGE_MS);
  const narrowMs = bothMs - wideMs - BETWEEN_STAGES_MS;
  if (narrowMs < 2 * BETWEEN_STAGES_MS) return [tapered(workMs, bothMs)];
  const width = workMs / (wideMs * TAPERED_MEAN + narrowMs * NARROW);
  const count = Math.max(1, Math.round(width * NARROW));
  return [tapered(workMs - count * narrowMs, wideMs), [{ count, durationMs: narrowMs }]];
}

/** `workMs` is the time that all the tasks take together. */
function level(workMs: number, longestMs: number): Batch[] {
  return [
    { count: Math.floor(workMs / longestMs), durationMs: longestMs },
    { count: 1, durationMs: workMs % longestMs },
  ].filter(({ count, durationMs }) => count * durationMs >= 1);
}

function tapered(workMs: number, longestMs: number): Batch[] {
  const count = Math.ceil(workMs / (longestMs * TAPERED_MEAN));
  const upTo = (quarter: number) => Math.floor((count * quarter) / 4);
  if (upTo(1) === 0) return level(workMs, longestMs);
  const rest = TAPER.map((length, index) => ({ count: upTo(index + 2) - upTo(index + 1), length }));
  const unitMs = (workMs - upTo(1) * longestMs) / rest.reduce((sum, one) => sum + one.count * one.length, 0);
  return [
    { count: upTo(1), durationMs: longestMs },
    ...rest.map((one) => ({ count: one.count, durationMs: one.length * unitMs })),
  ];
}
