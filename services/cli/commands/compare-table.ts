/** A comparison for a person: a row for each figure, and a column for each run. */
import { formatCount, formatDuration, formatMemory, formatWork } from "../../../shared/format/units.ts";
import { FINDINGS } from "../../../shared/protocol/rule-names.ts";
import type { Comparison, Variant } from "../../api/compare.ts";
import type { Summary } from "../../checker/summary.ts";
import { type Cell, table } from "../table.ts";
import { colors, safe, section } from "../terminal.ts";
import { outcomeOf, whyNot } from "./probe.ts";

const MOST_COLUMNS = 6;
const MOST_QUEUES = 6;
const MOST_PROBLEMS = 4;

interface Figure {
  label: string;
  of(summary: Summary): number | undefined;
  format?: (value: number) => string;
  /** The lowest is marked as the best. */
  cost?: boolean;
  /** Shown even if it is 0 in every run. */
  always?: boolean;
}

const FIGURES: Figure[] = [
  { label: "ended at", of: ({ endMs }) => endMs, format: formatDuration, always: true },
  { label: "apps succeeded", of: ({ apps }) => apps.succeeded },
  { label: "apps failed", of: ({ apps }) => apps.failed + apps.killed, cost: true },
  { label: "apps unfinished", of: ({ apps }) => apps.unfinished },
  { label: "tasks done", of: ({ tasks }) => tasks.done },
  { label: "mean app time", of: ({ jobMs }) => jobMs.mean || undefined, format: formatDuration, cost: true },
  { label: "p95 app time", of: ({ jobMs }) => jobMs.p95 || undefined, format: formatDuration, cost: true },
  { label: "warned", of: ({ preemption }) => preemption.warned, always: true },
  { label: "yielded", of: ({ preemption }) => preemption.yielded },
  { label: "killed", of: ({ preemption }) => preemption.killed, always: true },
  { label: "helped nobody", of: ({ preemption }) => preemption.useless, cost: true },
  { label: "work saved", of: ({ preemption }) => preemption.savedGbSeconds, format: formatWork },
  { label: "work lost", of: ({ preemption }) => preemption.lostGbSeconds, format: formatWork, cost: true },
  { label: "checkpoint cost", of: ({ preemption }) => preemption.overheadGbSeconds, format: formatWork },
  { label: "starved", of: (run) => run.starvedGbSeconds, format: formatWork, cost: true, always: true },
  ...FINDINGS.filter((rule) => rule !== "useless-kill").map(
    (rule): Figure => ({ label: `findings: ${rule}`, of: ({ counts }) => counts[rule], cost: true }),
  ),
];

export function renderComparison({ runs, probes }: Comparison): string[] {
  const summaries = runs.map(({ summary }) => summary);
  const paths = [...new Set(probes.flatMap(({ probe }) => Object.keys(probe.queues)))];
  const probeRows = paths.map((path) => [
    path,
    ...probes.map(({ probe: { queues } }) => (queues[path] ? outcomeOf(queues[path]) : "-")),
  ]);
  return [
    ...sideBySide(runs, [verdictRow(summaries), ...figureRows(summaries)]),
    ...idleKeys(runs).map(
      (key) => `\nVarying ${safe(key)} changed nothing. A narrower setting may override it.`,
    ),
    ...runs.flatMap(({ label, summary }) => section(`What is wrong with ${safe(label)}`, problems(summary))),
    ...(probes.length > 0 ? ["How long each leaf takes to get its guarantee back from the others:", ""] : []),
    ...sideBySide(probes, probeRows),
    ...probes.flatMap(({ label, probe }) => section(`Why not, with ${safe(label)}`, whyNot(probe))),
  ];
}

/** The varied keys whose value makes no difference to any job or queue, whatever the other keys are. */
function idleKeys(runs: Comparison["runs"]): string[] {
  const outcomes = runs.map(({ summary: { jobs, queues } }) => JSON.stringify([jobs, queues]));
  return Object.keys(runs[0]?.settings ?? {}).filter((key) => {
    const others = runs.map(({ settings }) => JSON.stringify({ ...settings, [key]: undefined }));
    const varied = new Set(others).size < runs.length;
    return varied && others.every((same, index) => outcomes[others.indexOf(same)] === outcomes[index]);
  });
}

/** Each row is a label and then a cell for each variant. Too many columns go on in a table below. */
function sideBySide(variants: Variant[], rows: Cell[][]): string[] {
  const keys = Object.keys(variants[0]?.settings ?? {});
  const heading = (label: string, text: (variant: Variant) => string): Cell[] => [
    { text: label, color: colors.dim },
    ...variants.map((variant) => ({ text: text(variant), color: colors.bold })),
  ];
  const headings = keys.map((key) => heading(key, ({ settings }) => String(settings[key])));
  const all = [...(keys.length > 0 ? headings : [heading("run", ({ label }) => label)]), ...rows];
  const lines: string[] = [];
  for (let from = 0; from < variants.length; from += MOST_COLUMNS) {
    const part = all.map(([label = "", ...cells]) => [label, ...cells.slice(from, from + MOST_COLUMNS)]);
    const columns = variants.slice(from, from + MOST_COLUMNS).map(() => ({ right: "" }));
    lines.push(...(from > 0 ? [""] : []), ...table(["", ...columns], part));
  }
  return lines;
}

const VERDICT_COLORS = { pass: colors.green, fail: colors.red, unknown: colors.yellow };

const verdictRow = (summaries: Summary[]): Cell[] => [
  "verdict",
  ...summaries.map(({ verdict }) => ({ text: verdict, color: VERDICT_COLORS[verdict] })),
];

function figureRows(summaries: Summary[]): Cell[][] {
  return [...FIGURES, ...queueFigures(summaries)].flatMap(
    ({ label, of, format = formatCount, cost, always }) => {
      const values = summaries.map(of);
      if (!always && !values.some(Boolean)) return [];
      const known = values.filter((value) => value !== undefined);
      const best = cost && new Set(known).size > 1 ? Math.min(...known) : undefined;
      const cell = (value: number | undefined): Cell =>
        value === undefined ? "-" : { text: format(value), color: value === best ? colors.green : String };
      return [[label, ...values.map(cell)]];
    },
  );
}

/** Of the leaves that were shortest in any run. */
function queueFigures(summaries: Summary[]): Figure[] {
  const leaves = summaries.flatMap(({ queues }) => Object.entries(queues)).filter(([, { leaf }]) => leaf);
  leaves.sort(([, a], [, b]) => b.starvedGbSeconds - a.starvedGbSeconds);
  const paths = [...new Set(leaves.map(([path]) => path))].slice(0, MOST_QUEUES).sort();
  return paths.flatMap((path): Figure[] => [
    {
      label: `${path} short for`,
      of: ({ queues }) => queues[path]?.starvedMs,
      format: formatDuration,
      cost: true,
    },
    { label: `${path} ends with`, of: ({ queues }) => queues[path]?.usedMb, format: formatMemory },
  ]);
}

function problems({ violations, expectations, missing }: Summary): string[] {
  const messages = [...violations, ...expectations.unmet].map(({ message }) => message);
  return [...messages, ...missing].slice(0, MOST_PROBLEMS).map((message) => `  ${safe(message)}`);
}
