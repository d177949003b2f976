/** The summary's tables. A long one keeps the rows that matter most; `--json` has them all. */
import {
  formatCount,
  formatDuration,
  formatMemory,
  formatPercent,
  formatWork,
} from "../../shared/format/units.ts";
import type { Beside, JobFigures, PreemptionFigures, Summary } from "../checker/summary.ts";
import { type Cell, type Column, table } from "./table.ts";
import { colors, paragraph } from "./terminal.ts";

const MOST_TRANSFERS = 6;
const MOST_QUEUES = 12;
const MOST_JOBS = 8;
const JOBS_OF_MANY = 5;

const figures = (...headings: string[]): Column[] => headings.map((right) => ({ right }));
const taken = ({ yielded, killed }: PreemptionFigures) => yielded + killed;

/** A dash for nothing, so that the figures which are not zero stand out. */
function figure(value: number, format = formatCount, color: (text: string) => string = String): Cell {
  return value > 0 ? { text: format(value), color } : { text: "-", color: colors.dim };
}

/** The items that weigh most, in their own order. */
function weightiest<Item>(items: Item[], most: number, weigh: (item: Item) => number): Item[] {
  const kept = new Set(items.toSorted((a, b) => weigh(b) - weigh(a)).slice(0, most));
  return items.filter((item) => kept.has(item));
}

function tableOfSome(columns: Column[], rows: Cell[][], total: number): string[] {
  if (rows.length === 0) return [];
  const more =
    total > rows.length ? [`  and ${formatCount(total - rows.length)} more; --json has them all`] : [];
  return [...table(columns, rows), ...more.map(colors.dim)];
}

export function transferTable({ transfers }: Summary): string[] {
  const rows = transfers
    .slice(0, MOST_TRANSFERS)
    .map(({ from, to, memoryMb, yielded, killed }) => [
      from,
      to ?? { text: "no queue", color: colors.dim },
      formatMemory(memoryMb),
      figure(yielded),
      figure(killed, formatCount, colors.red),
    ]);
  return tableOfSome(["from", "to", ...figures("memory", "yielded", "killed")], rows, transfers.length);
}

export function queueTable({ queues }: Summary): string[] {
  const leaves = Object.entries(queues).filter(([, queue]) => queue.leaf);
  const rows = weightiest(
    leaves,
    MOST_QUEUES,
    ([, queue]) => queue.starvedGbSeconds + queue.preemption.lostGbSeconds + Math.sign(queue.waitMs.max),
  ).map(([path, queue]) => [
    path,
    figure(queue.guaranteeMb, formatMemory),
    figure(queue.usedMb, formatMemory),
    figure(queue.starvedMs, formatDuration, colors.yellow),
    figure(queue.longestStarvedMs, formatDuration),
    figure(queue.waitMs.p95, formatDuration),
  ]);
  const columns = ["queue", ...figures("guarantee", "ends with", "short for", "at a stretch", "wait p95")];
  return tableOfSome(columns, rows, leaves.length);
}

const succeeded = (job: JobFigures) => job.state === "FINISHED" && job.finalStatus === "SUCCEEDED";

/** Of many apps: those that failed, then those that are stuck, then those that lost most. */
function trouble(job: JobFigures): number {
  const outcome = succeeded(job) ? 0 : job.endedMs !== undefined ? 2 : job.blocked ? 1 : 0;
  return outcome * 1e12 + job.preemption.lostGbSeconds + taken(job.preemption);
}

export const hasManyJobs = ({ jobs }: Summary) => Object.keys(jobs).length > MOST_JOBS;

export function jobTable(summary: Summary): string[] {
  const { jobs, endMs } = summary;
  const all = Object.entries(jobs);
  const troubled = all.filter(([, job]) => trouble(job) > 0);
  const shown = hasManyJobs(summary) ? weightiest(troubled, JOBS_OF_MANY, ([, job]) => trouble(job)) : all;
  const rows = shown.map(([name, job]) => [
    name,
    outcome(job),
    `${formatCount(job.tasks.done)}/${formatCount(job.tasks.total)}`,
    figure((job.endedMs ?? endMs) - (job.submittedMs ?? endMs), formatDuration),
    figure(taken(job.preemption)),
    figure(job.preemption.savedGbSeconds, formatWork, colors.green),
    figure(job.preemption.lostGbSeconds, formatWork, colors.red),
  ]);
  const columns = ["app", "state", ...figures("tasks", "time", "taken", "saved", "lost")];
  return tableOfSome(columns, rows, all.length).flatMap((line, index) => {
    const why = shown[index - 1]?.[1].why;
    return why ? [line, ...paragraph(why, 4, 0).map(colors.dim)] : line;
  });
}

function outcome(job: JobFigures): Cell {
  if (succeeded(job)) return { text: "succeeded", color: colors.green };
  if (job.state === "FINISHED") return { text: job.finalStatus.toLowerCase(), color: colors.red };
  if (job.state === "NEW") return { text: "not submitted", color: colors.dim };
  return { text: job.state.toLowerCase(), color: job.endedMs === undefined ? String : colors.red };
}

export function replayTable({ replay }: Summary): string[] {
  if (!replay) return [];
  const row = (label: string, { recorded, replayed }: Beside, format: (value: number) => string) => [
    label,
    format(recorded),
    format(replayed),
    recorded > 0 ? `${replayed > recorded ? "+" : ""}${formatPercent(replayed / recorded - 1)}` : "",
  ];
  return table(
    [`over ${formatCount(replay.jobs)} apps`, ...figures("recorded", "replayed", "off by")],
    [
      row("makespan", replay.makespanMs, formatDuration),
      row("mean app time", replay.meanJobMs, formatDuration),
      ...(replay.preempted ? [row("containers preempted", replay.preempted, formatCount)] : []),
    ],
  );
}
