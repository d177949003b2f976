import {
  formatCountOf,
  formatDuration,
  formatMemory,
  formatNumber,
  formatPercent,
} from "../../shared/format/units.ts";
import type { Resource } from "../../shared/protocol/resource.ts";
import type { PlacementRule, Quota } from "../../shared/scenario/model.ts";
import type { ConfigurationReport, QueueReport } from "../api/config.ts";
import { type Column, table } from "./table.ts";
import { colors, safe, section } from "./terminal.ts";

type QueueColumn = [heading: string, cell: (queue: QueueReport) => string];

const size = ({ memory, vcores }: Resource) =>
  `${formatMemory(memory)}${Number.isFinite(vcores) ? `, ${formatCountOf(vcores, "vcore")}` : ""}`;
const timeout = (ms: number) => (ms === Infinity ? "never" : formatDuration(ms));
const ofLeaf = (cell: QueueColumn[1]) => (queue: QueueReport) => (queue.leaf ? cell(queue) : "");

function quota(of: Quota | undefined): string {
  if (!of) return "";
  const { unit, value } = of.memory;
  return unit === "absolute"
    ? formatMemory(value)
    : `${formatNumber(value)}${unit === "percent" ? "%" : "w"}`;
}

const MAXIMUM: QueueColumn = [
  "max",
  ({ maxShare, max }) => (maxShare === null ? quota(max[""]) : formatPercent(maxShare)),
];
const SHARE: QueueColumn = ["guarantee", ({ share }) => (share === null ? "" : formatPercent(share))];
const AM_SHARE: QueueColumn = ["AMs", ofLeaf(({ maxAmShare }) => formatPercent(Math.min(1, maxAmShare)))];

const COLUMNS: Record<"capacity" | "fair", QueueColumn[]> = {
  capacity: [
    ["capacity", ({ capacity }) => quota(capacity[""])],
    SHARE,
    MAXIMUM,
    ["user limit", ofLeaf(({ userLimitFactor: factor }) => (factor === Infinity ? "none" : `${factor}×`))],
    AM_SHARE,
  ],
  fair: [
    ["weight", ({ weight }) => formatNumber(weight)],
    SHARE,
    ["min", ({ min }) => (min.memory > 0 ? formatMemory(min.memory) : "")],
    MAXIMUM,
    AM_SHARE,
    ["min timeout", ofLeaf(({ minShareTimeoutMs }) => timeout(minShareTimeoutMs))],
    ["fair timeout", ofLeaf(({ fairShareTimeoutMs }) => timeout(fairShareTimeoutMs))],
    ["threshold", ofLeaf(({ fairShareThreshold }) => formatPercent(fairShareThreshold))],
  ],
};

function remarks(queue: QueueReport, type: string): string {
  const labels = Object.entries(queue.capacity).filter(([label]) => label);
  return [
    queue.order !== (type === "fair" ? "fair" : queue.leaf ? "fifo" : "utilization") && queue.order,
    queue.stopped && "stopped",
    queue.leaf && !queue.preemptable && "not preemptable",
    queue.priority !== 0 && `priority ${queue.priority}`,
    queue.maxRunningApps < Infinity && `${queue.maxRunningApps} apps at once`,
    type === "capacity" && queue.template && "creates queues",
    ...labels.map(([label, share]) => `${quota(share)} of ${label}`),
  ]
    .filter(Boolean)
    .join(", ");
}

function queueTable({ queues, scheduler: { type } }: ConfigurationReport): string[] {
  const all = Object.values(queues);
  const shown = COLUMNS[type].filter(([, cell]) => all.slice(1).some(cell));
  const headings: Column[] = ["", ...shown.map(([right]) => ({ right })), ""];
  return table(
    headings,
    all.map((queue) => [
      {
        text: "  ".repeat(queue.path.split(".").length - 1) + queue.name,
        color: queue.leaf ? colors.bold : String,
      },
      ...shown.map(([, cell]) => cell(queue)),
      remarks(queue, type),
    ]),
  );
}

function settingRows({ policy, scheduler, preemption, sources }: ConfigurationReport): string[][] {
  const { hadoop } = preemption;
  const tuning: [string, string, string][] =
    scheduler.type === "fair"
      ? [
          [
            "once the cluster is",
            `${formatPercent(hadoop.utilizationThreshold)} full`,
            "hadoop.utilizationThreshold",
          ],
        ]
      : [
          ["a round every", formatDuration(preemption.intervalMs), "intervalMs"],
          [
            "most in a round",
            `${formatPercent(hadoop.totalPerRound)} of the cluster`,
            "hadoop.totalPerRound",
          ],
          ["dead zone", `${formatPercent(hadoop.deadZone)} over a guarantee`, "hadoop.deadZone"],
          ["termination factor", formatNumber(hadoop.terminationFactor), "hadoop.terminationFactor"],
          ["within a queue", preemption.withinQueue ? "on" : "off", "withinQueue"],
        ];
  const details: typeof tuning = [
    ["wait before a kill", formatDuration(preemption.graceMs), "graceMs"],
    ...tuning.filter(([, , key]) => policy === "hadoop" || !key.startsWith("hadoop.")),
  ];
  const rows: typeof tuning = [
    ["scheduler", scheduler.type, "scheduler.type"],
    [
      "resources",
      scheduler.resources === "memory" ? "memory only" : "memory and vcores",
      "scheduler.resources",
    ],
    ["smallest container", size(scheduler.minAllocation), "scheduler.minAllocation"],
    ["largest container", size(scheduler.maxAllocation), "scheduler.maxAllocation"],
    [
      "preemption",
      preemption.enabled ? (preemption.observeOnly ? "observes only" : "on") : "off",
      "preemption.enabled",
    ],
    ...(preemption.enabled ? details : []).map(([name, value, key]): [string, string, string] => [
      `  ${name}`,
      value,
      `preemption.${key}`,
    ]),
  ];
  return rows.map(([name, value, key]) => {
    const source = sources[key];
    return [
      name,
      value,
      source?.line ? `${source.file}:${source.line}` : source?.file === "--set" ? "--set" : "",
    ];
  });
}

function ruleRow({ user, group, app, requested, queue, create, otherwise }: PlacementRule): string[] {
  const who = [
    user && `user ${user}`,
    group && `group ${group}`,
    app && `app ${app}`,
    requested && `asked for ${requested}`,
  ];
  const missing = create ? "create it where allowed" : otherwise;
  return [
    who.filter(Boolean).join(", ") || "anyone",
    queue ?? "reject",
    queue ? `if missing, ${missing}` : "",
  ];
}

export function renderConfiguration(report: ConfigurationReport): string[] {
  const { placement } = report.scheduler;
  const indented = (lines: string[]) => lines.map((line) => `  ${safe(line)}`);
  const settings = settingRows(report).map(([name = "", value = "", text = ""]) => [
    name,
    value,
    { text, color: colors.dim },
  ]);
  return [
    colors.bold("Settings"),
    ...table(["", "", ""], settings),
    ...section("Queues", queueTable(report)),
    ...section(
      "Placement, in order",
      placement.length > 1 ? table(["", "", ""], placement.map(ruleRow)) : [],
    ),
    ...section("Ignored", indented(report.ignoredBecause)),
    ...section("Notes", indented(report.notes.filter((note) => !note.includes("usurp config")))),
  ];
}
