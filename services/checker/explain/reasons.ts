/** Why an app is held back, in words, with the numbers and the setting responsible. */
import { basename } from "node:path";
import { formatDuration, formatMemory, formatNumber, formatPercent } from "../../../shared/format/units.ts";
import { ownValue } from "../../../shared/own-value.ts";
import type { BlockReason } from "../../../shared/protocol/events.ts";
import type { QueueSpec } from "../../../shared/scenario/model.ts";
import type { AppAccount, Delay } from "../books/accounts.ts";
import type { Books } from "../books/books.ts";
import { describeClaims, isInVain, reservedRoom } from "./room.ts";

/** A path in the model, and the value that it has. */
export type Setting = [path: string, value?: string | number | boolean];

interface Situation {
  books: Books;
  app: AppAccount;
  queue: QueueSpec;
  /** ` of 90 GB`, if the RM gave the limit. */
  of: string;
  fair: boolean;
}

const REASONS: Record<BlockReason, (situation: Situation) => [string, ...Setting[]]> = {
  "am-limit": ({ queue, of }) => [
    `the AMs of ${queue.path} were at their limit${of}`,
    own(queue, "maxAmShare"),
  ],
  "user-am-limit": ({ app, queue, of }) => [
    `the AMs of ${app.user} in ${queue.path} were at their limit${of}`,
    own(queue, "maxAmShare"),
    ...userLimits(queue),
  ],
  "running-apps": runningApps,
  "user-limit": ({ app, queue, of }) => [
    `${app.user} was at the user limit${of} in ${queue.path}`,
    ...userLimits(queue),
  ],
  "queue-max": ({ books, queue, of }) => [
    `${queue.path} was at its maximum${of}`,
    quota(capOf(books, queue), "max"),
  ],
  penalty: ({ books, queue }) => {
    const { penaltyMs } = books.revision.preemption;
    const value = penaltyMs === "auto" ? penaltyMs : formatDuration(penaltyMs);
    return [`${queue.path} was serving its penalty for a lost container`, ["preemption.penaltyMs", value]];
  },
  "no-node": () => ["no node that it may use is large enough"],
  locality: ({ books: { revision }, fair }) => [
    "it was passing up nodes in the hope of a nearer one",
    fair
      ? ["scheduler.fair.nodeLocalityThreshold", revision.scheduler.fair.nodeLocalityThreshold]
      : ["scheduler.capacity.nodeLocalityDelay", revision.scheduler.capacity.nodeLocalityDelay],
  ],
  "preemption-off": ({ books }) =>
    books.revision.preemption.enabled
      ? ["there was no room, and preemption only observes", ["preemption.observeOnly", true]]
      : ["there was no room, and preemption is off", ["preemption.enabled", false]],
  timeout: ({ queue }) => [
    `${queue.path} may not preempt until its timeout has passed`,
    [`${queue.path}.fairShareTimeoutMs`, formatTimeout(queue.fairShareTimeoutMs)],
    ...(queue.min.memory > 0
      ? [[`${queue.path}.minShareTimeoutMs`, formatTimeout(queue.minShareTimeoutMs)] satisfies Setting]
      : []),
  ],
  "at-guarantee": atGuarantee,
  "no-victims": noVictims,
  "dead-zone": ({ books: { revision }, fair }) =>
    fair
      ? [
          "the cluster was too empty for preemption to begin",
          ["preemption.hadoop.utilizationThreshold", revision.preemption.hadoop.utilizationThreshold],
        ]
      : [
          "no queue was far enough over its guarantee to lose anything",
          ["preemption.hadoop.deadZone", revision.preemption.hadoop.deadZone],
        ],
  budget: ({ books: { revision } }) => [
    "each round takes only a part of what is owed",
    ["preemption.hadoop.totalPerRound", revision.preemption.hadoop.totalPerRound],
    ["preemption.hadoop.terminationFactor", revision.preemption.hadoop.terminationFactor],
  ],
  "awaiting-victims": ({ books, app }) =>
    isInVain(app)
      ? [describeClaims(app.queue.spec.path, app.queue.claims)]
      : ["the containers warned for it had yet to go", grace(books)],
  "no-room": () => ["no node had room for it"],
};

const MOST_PROTECTED_NAMED = 3;

const formatTimeout = (ms: number) => (Number.isFinite(ms) ? formatDuration(ms) : "never");

export const grace = ({ revision }: Books): Setting => [
  "preemption.graceMs",
  formatDuration(revision.preemption.graceMs),
];

type Plain = {
  [Key in keyof QueueSpec]: QueueSpec[Key] extends number ? Key : never;
}[keyof QueueSpec];

const own = (queue: QueueSpec, key: Plain): Setting => [`${queue.path}.${key}`, queue[key]];

function quota(queue: QueueSpec, key: "capacity" | "max"): Setting {
  const memory = queue[key][""]?.memory;
  const formats = {
    percent: (value: number) => formatPercent(value / 100),
    weight: (value: number) => `${value}w`,
    absolute: formatMemory,
  };
  return [`${queue.path}.${key}`, memory && formats[memory.unit](memory.value)];
}

/** A queue with no maximum of its own has that of the nearest ancestor with one. */
function capOf({ queues }: Books, queue: QueueSpec): QueueSpec {
  for (let at = queues.get(queue.path); at; at = at.parent) {
    const max = at.spec.max[""]?.memory;
    if (max && (max.unit !== "percent" || max.value < 100)) return at.spec;
  }
  return queue;
}

const userLimits = (queue: QueueSpec): Setting[] => [
  ...(Number.isFinite(queue.userLimitFactor) ? [own(queue, "userLimitFactor")] : []),
  ...(queue.minUserLimitPercent < 100 ? [own(queue, "minUserLimitPercent")] : []),
];

/** The settings that a queue's guarantee comes from. */
export function shareSettings({ queues, revision }: Books, path: string): Setting[] {
  const queue = queues.get(path);
  if (!queue?.parent) return [];
  const { spec } = queue;
  if (revision.scheduler.type === "capacity") return [quota(spec, "capacity")];
  const min: Setting[] = spec.min.memory > 0 ? [[`${path}.min`, formatMemory(spec.min.memory)]] : [];
  return [own(spec, "weight"), ...min];
}

/** Hadoop's fair scheduler draws the line for each app, at the threshold times the app's share. */
function atGuarantee({ books, queue, of, fair }: Situation): [string, ...Setting[]] {
  const { path, fairShareThreshold } = queue;
  const threshold = fair && fairShareThreshold < 1 ? [own(queue, "fairShareThreshold")] : [];
  const shares = shareSettings(books, path);
  if (!fair || !of) {
    return [
      `there was no room, and ${path} may preempt only up to its guarantee${of}`,
      ...shares,
      ...threshold,
    ];
  }
  const part = threshold.length > 0 ? `${formatPercent(fairShareThreshold)} of ` : "";
  const line = `a limit${of}, which is ${part}its share of the guarantee of ${path}`;
  return [`there was no room, and an app may preempt only up to ${line}`, ...threshold, ...shares];
}

function noVictims({ books, app }: Situation): [string, ...Setting[]] {
  const words = "nothing that may be taken would make room for it";
  const paths = [...books.queues.values()]
    .filter((queue) => queue !== app.queue && queue.spec.leaf && !queue.spec.preemptable)
    .slice(0, MOST_PROTECTED_NAMED)
    .map(({ spec }) => spec.path);
  if (paths.length === 0) return [words];
  // No value is shown, since the key that the user wrote may say the opposite: `disable_preemption`.
  const settings = paths.map((path): Setting => [`${path}.preemptable`]);
  return [`${words}, and ${paths.join(", ")} ${paths.length > 1 ? "are" : "is"} protected`, ...settings];
}

function runningApps({ books, app, queue }: Situation): [string, Setting] {
  const { maxRunningAppsByUser, defaultMaxRunningAppsByUser } = books.revision.scheduler;
  const named = Object.hasOwn(maxRunningAppsByUser, app.user);
  const userLimit = (named ? maxRunningAppsByUser[app.user] : undefined) ?? defaultMaxRunningAppsByUser;
  if (queue.maxRunningApps <= userLimit) {
    return [`${queue.path} was running as many apps as it may`, own(queue, "maxRunningApps")];
  }
  const path = named ? `maxRunningAppsByUser.${app.user}` : "defaultMaxRunningAppsByUser";
  return [`${app.user} was running as many apps as a user may`, [`scheduler.${path}`, userLimit]];
}

/** The reasons that come down to a lack of room. */
const ROOMLESS = new Set<BlockReason>(["no-victims", "no-room", "dead-zone", "preemption-off"]);

export function describeDelay(books: Books, app: AppAccount, delay: Delay): string {
  const { reason, queue, limitMb } = delay;
  const [words, ...settings] = REASONS[reason]({
    books,
    app,
    queue: (books.queues.get(queue) ?? app.queue).spec,
    of: limitMb === undefined ? "" : ` of ${formatMemory(limitMb)}`,
    fair: books.revision.scheduler.type === "fair",
  });
  const reserved =
    ROOMLESS.has(reason) && app.blocked?.delay === delay ? reservedRoom(books, app) : undefined;
  return words + cite(books, ...settings) + (reserved ? `; ${reserved}` : "");
}

/** `: ` and the RM's reason for holding the app back now, if it has given one. */
export function becauseOf(books: Books, app: AppAccount): string {
  return app.blocked ? `: ${describeDelay(books, app, app.blocked.delay)}` : "";
}

/** ` (user-limit-factor 1, capacity-scheduler.xml line 14)`. */
export function cite({ scenario }: Books, ...settings: Setting[]): string {
  const cited = settings.map(([path, value]) => {
    const source = ownValue(scenario.sources, path);
    const key = source?.key ?? path.replace(/Ms$/, "");
    const shown =
      typeof value !== "number" ? value : Number.isFinite(value) ? formatNumber(value) : "unlimited";
    const where = source
      ? basename(source.file) + (source.line ? ` line ${source.line}` : "")
      : "the default";
    return `${shown === undefined ? key : `${key} ${shown}`}, ${where}`;
  });
  return cited.length > 0 ? ` (${cited.join("; ")})` : "";
}
