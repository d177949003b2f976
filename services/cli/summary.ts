/** A run's closing summary, for a person. What needs attention comes last, where the eye is. */
import {
  formatCount,
  formatCountOf,
  formatDuration,
  formatInstant,
  formatWork,
} from "../../shared/format/units.ts";
import type { Remark, Summary } from "../checker/summary.ts";
import { nextSteps, type RunOrigin } from "./next-steps.ts";
import { hasManyJobs, jobTable, queueTable, replayTable, transferTable } from "./summary-tables.ts";
import { table } from "./table.ts";
import { colors, paragraph, safe, section, verdictBadge } from "./terminal.ts";

const MOST_REMARKS_OF_A_RULE = 2;

const MODES: Record<Summary["mode"], string> = { sim: "simulated", run: "live", up: "live" };

const ENDINGS: Record<Summary["endReason"], string> = {
  finished: "every app ended",
  settled: "nothing more could change",
  "no-progress": "no app was making progress",
  until: "the time was up",
  interrupted: "it was interrupted",
  "cut-short": "its log breaks off",
};

export function renderSummary(summary: Summary, origin: RunOrigin = {}): string[] {
  return [
    ...headline(summary),
    "",
    ...table(["", ""], totals(summary)),
    ...section("Who lost what to whom", transferTable(summary)),
    ...section("Queues", queueTable(summary)),
    ...section(hasManyJobs(summary) ? "Apps that fared worst" : "Apps", jobTable(summary)),
    ...section("Beside what really happened", replayTable(summary)),
    ...section("Findings", remarks(summary, summary.findings, colors.yellow)),
    ...section("Violations", remarks(summary, summary.violations, colors.red)),
    ...section("Unmet expectations", bullets(summary.expectations.unmet.map(({ message }) => message))),
    ...section("Why the log is incomplete", bullets(summary.missing)),
    ...section("Faults that never fired", bullets(summary.unfired)),
    ...section("Try next", nextSteps(summary, origin)),
  ];
}

function headline(summary: Summary): string[] {
  const { name, mode, policy, seed, endMs, wallMs, endReason } = summary;
  const took = wallMs > 0 ? ` (${formatDuration(wallMs)} of wall time)` : "";
  const setting = `${MODES[mode]}, policy ${safe(policy)}, seed ${seed}`;
  return [
    `${verdictBadge(summary.verdict)}  ${colors.bold(safe(name))}  ${colors.dim(setting)}`,
    `Ended at ${formatDuration(endMs)}${took}: ${ENDINGS[endReason]}.`,
    ...(summary.timingsReliable ? [] : [colors.yellow(lagWarning(summary))]),
    ...(passedWithNoWork(summary) ? [colors.yellow(NO_WORK)] : []),
  ];
}

const NO_WORK = "No app got any work done, so PASS says little. The table of apps says why.";

/** An `expect` shows that the author knew what would come. */
function passedWithNoWork({ verdict, expectations, apps, tasks, containers }: Summary): boolean {
  if (verdict !== "pass" || expectations.checked > 0 || apps.submitted === 0 || tasks.done > 0) return false;
  return apps.failed === apps.submitted || containers.granted === 0;
}

const lagWarning = ({ maxLagMs }: Summary) =>
  `The run fell ${formatDuration(maxLagMs)} behind its clock, so its timings are rough. A lower --speed helps.`;

function totals(summary: Summary): [string, string][] {
  const { apps, tasks, jobMs, preemption, expectations } = summary;
  const granted = formatCountOf(summary.containers.granted, "container");
  const rows = {
    Apps: countsOf(apps, ["succeeded", "failed", "killed", "unfinished"]) || "none",
    Tasks: `${formatCount(tasks.done)} of ${formatCount(tasks.total)} done; ${granted} granted`,
    "App time":
      apps.succeeded > 1 &&
      `mean ${formatDuration(jobMs.mean)}, p95 ${formatDuration(jobMs.p95)}, longest ${formatDuration(jobMs.max)}`,
    Preemption: preemptionTotals(summary),
    Work: preemption.yielded + preemption.killed > 0 && workTotals(summary),
    Expected:
      expectations.checked > 0 &&
      `${expectations.checked - expectations.unmet.length} of ${expectations.checked} met`,
  };
  return Object.entries(rows).flatMap(([label, text]) => (text ? [[label, text] as [string, string]] : []));
}

function preemptionTotals({ preemption }: Summary): string {
  const { warned, yielded, killed, useless, observed } = preemption;
  if (warned + yielded + killed === 0) {
    return observed > 0 ? `none; ${formatCountOf(observed, "container")} would have been warned` : "none";
  }
  const { cancelled } = preemption;
  const rest = countsOf({ cancelled, "not taken": warned - yielded - killed - cancelled }, [
    "cancelled",
    "not taken",
  ]);
  const wasted = useless > 0 ? `; ${formatCount(useless)} helped nobody` : "";
  return `${formatCount(warned)} warned: ${formatCount(yielded)} yielded, ${formatCount(killed)} killed${rest && `, ${rest}`}${wasted}`;
}

function workTotals({ preemption: { savedGbSeconds, lostGbSeconds, overheadGbSeconds } }: Summary): string {
  const overhead = overheadGbSeconds > 0 ? `; checkpoints cost ${formatWork(overheadGbSeconds)}` : "";
  return `${formatWork(savedGbSeconds)} saved, ${formatWork(lostGbSeconds)} lost${overhead}`;
}

function countsOf<Key extends string>(counts: Record<Key, number>, keys: Key[]): string {
  return keys.flatMap((key) => (counts[key] > 0 ? `${formatCount(counts[key])} ${key}` : [])).join(", ");
}

function remarks({ counts }: Summary, all: Remark[], color: (text: string) => string): string[] {
  return [...new Set(all.map(({ rule }) => rule))].flatMap((rule) => {
    const shown = all.filter((remark) => remark.rule === rule).slice(0, MOST_REMARKS_OF_A_RULE);
    const more = (counts[rule] ?? 0) - shown.length;
    return [
      ...shown.flatMap(({ t, message }) =>
        paragraph(`${rule} at ${formatInstant(t)}: ${message}`).map((line, index) =>
          index > 0 ? line : line.replace(/\S+/, color),
        ),
      ),
      ...(more > 0 ? [colors.dim(`  and ${formatCount(more)} more of ${safe(rule)}`)] : []),
    ];
  });
}

const bullets = (texts: string[]) => texts.flatMap((text) => paragraph(text));
