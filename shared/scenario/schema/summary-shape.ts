/** What `expect` can name. `services/cli/summary-shape.ts` holds it to the summary's type. */

import { BLOCK_REASONS } from "../../protocol/events.ts";
import { FINDINGS, VIOLATIONS } from "../../protocol/rule-names.ts";
import { APP_STATE, END_REASONS, FINAL_STATUS, MODE } from "./event-fields.ts";
import { words } from "./shapes.ts";

const [text, number, flag] = ["text", "number", "flag"] as const;
const section = <const Keys>(keys: Keys) => ({ keys });
const numbers = <const List extends readonly string[]>(...keys: List) =>
  section(Object.fromEntries(keys.map((key) => [key, number])) as Record<List[number], "number">);

const violation = words(...VIOLATIONS);
const finding = words(...FINDINGS);
const preemption = numbers(
  "warned",
  "cancelled",
  "yielded",
  "killed",
  "useless",
  "observed",
  "lostGbSeconds",
  "savedGbSeconds",
  "overheadGbSeconds",
);
const tasks = numbers("total", "done");
const beside = numbers("recorded", "replayed");

const queue = section({
  leaf: flag,
  usedMb: number,
  pendingMb: number,
  guaranteeMb: number,
  starvedGbSeconds: number,
  starvedMs: number,
  longestStarvedMs: number,
  waitMs: numbers("p50", "p95", "max"),
  preemption,
});

const job = section({
  app: text,
  queue: text,
  user: text,
  state: APP_STATE,
  finalStatus: FINAL_STATUS,
  usedMb: number,
  pendingMb: number,
  submittedMs: number,
  startedMs: number,
  endedMs: number,
  attempts: number,
  tasks,
  preemption,
  why: text,
  blocked: words(...BLOCK_REASONS),
  because: text,
});

export const SUMMARY_SHAPE = section({
  apps: numbers("submitted", "succeeded", "failed", "killed", "unfinished"),
  tasks,
  containers: numbers("granted"),
  preemption,
  queues: { byName: queue },
  jobs: { byName: job },
  jobMs: numbers("mean", "p50", "p95", "max"),
  starvedGbSeconds: number,
  transfers: { listOf: section({ from: text, to: text, yielded: number, killed: number, memoryMb: number }) },
  violations: { listOf: section({ rule: violation, t: number, message: text }) },
  findings: { listOf: section({ rule: finding, t: number, message: text }) },
  counts: numbers(...violation.words, ...finding.words),
  replay: section({ jobs: number, makespanMs: beside, meanJobMs: beside, preempted: beside }),
  endMs: number,
  endReason: words(...END_REASONS, "cut-short"),
  wallMs: number,
  maxLagMs: number,
  timingsReliable: flag,
  missing: { listOf: text },
  unfired: { listOf: text },
  notes: { listOf: text },
  format: number,
  name: text,
  mode: MODE,
  policy: text,
  seed: number,
  verdict: words("pass", "fail", "unknown"),
});
