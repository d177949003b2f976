/** Why an app is held back, in words, with the numbers and the setting responsible. */

import { formatCountOf, formatDuration, formatMemory, formatPercent } from "../../../shared/format/units.ts";
import { ownValue } from "../../../shared/own-value.ts";
import type { BlockReason } from "../../../shared/protocol/events.ts";
import { DEFAULT_PARTITION } from "../../../shared/protocol/resource.ts";
import type { QueueSpec } from "../../../shared/scenario/model.ts";
import type { AppAccount, Delay } from "../books/accounts.ts";
import type { Books } from "../books/books.ts";
import { portionOf } from "../books/queues.ts";
import { describeClaims, isInVain, reservedRoom } from "./room.ts";
import {
  capOf,
  cite,
  grace,
  own,
  paceSettings,
  quota,
  type Setting,
  shareSettings,
  userLimits,
} from "./settings.ts";

interface Situation {
  books: Books;
  app: AppAccount;
  queue: QueueSpec;
  label: string;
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
  "running-apps": ({ queue }) => [
    `${queue.path} was running as many apps as it may`,
    own(queue, "maxRunningApps"),
  ],
  "user-running-apps": userRunningApps,
  "user-limit": ({ app, queue, of }) => [
    `${app.user} was at the user limit${of} in ${queue.path}`,
    ...userLimits(queue),
  ],
  "queue-max": ({ books, queue, label, of }) => [
    `${queue.path} was at its maximum${of}`,
    quota(capOf(books, queue, label), "max", label),
  ],
  penalty: ({ books, queue }) => {
    const { penaltyMs } = books.revision.preemption;
    const value = penaltyMs === "auto" ? penaltyMs : formatDuration(penaltyMs);
    return [`${queue.path} was serving its penalty for a lost container`, ["preemption.penaltyMs", value]];
  },
  "no-node": () => ["no node that it may use was in service"],
  locality: ({ books: { revision }, fair }) => [
    "it was passing up nodes in the hope of a nearer one",
    fair
      ? ["scheduler.fair.nodeLocalityThreshold", revision.scheduler.fair.nodeLocalityThreshold]
      : ["scheduler.capacity.nodeLocalityDelay", revision.scheduler.capacity.nodeLocalityDelay],
  ],
  pace: ({ books }) => ["there was room, but each heartbeat places only so much", ...paceSettings(books)],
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
  "idle-resource": () => [
    "Hadoop counts idle memory or vcores into each queue's ideal share, and so sees none above it",
    ["scheduler.resources", "dominant"],
  ],
  "awaiting-victims": awaitingVictims,
  "no-room": () => ["no node had room for it"],
};

const formatTimeout = (ms: number) => (Number.isFinite(ms) ? formatDuration(ms) : "never");

const isHadoopCapacity = ({ scenario, revision }: Books) =>
  scenario.policy === "hadoop" && revision.scheduler.type === "capacity";

function awaitingVictims({ books, app }: Situation): [string, ...Setting[]] {
  if (isInVain(app)) return [describeClaims(app.queue.spec.path, app.queue.claims)];
  const words = isHadoopCapacity(books)
    ? "Hadoop had warned containers, whose room it keeps for no queue in particular"
    : "the containers warned for it had yet to go";
  return [words, grace(books)];
}

/** Hadoop's fair scheduler draws the line for each app, at the threshold times the app's share. */
function atGuarantee({ books, queue, label, of, fair }: Situation): [string, ...Setting[]] {
  const { path, fairShareThreshold } = queue;
  const threshold = fair && fairShareThreshold < 1 ? [own(queue, "fairShareThreshold")] : [];
  const shares = shareSettings(books, path, label);
  if (!fair && cameTooLate(books, queue, label))
    return [
      `there was no room, and older leaves hold all the guarantee that ${path} might have had`,
      ...shares,
    ];
  const part = threshold.length > 0 ? `${formatPercent(fairShareThreshold)} of ` : "";
  if (!fair || !of)
    return [
      `there was no room, and ${path} may preempt only up to ${part}its guarantee${of}`,
      ...threshold,
      ...shares,
    ];
  const line = `a limit${of}, which is ${part}its share of the guarantee of ${path}`;
  return [`there was no room, and an app may preempt only up to ${line}`, ...threshold, ...shares];
}

function cameTooLate(
  { createdQueues, queues }: Books,
  { path, capacity }: QueueSpec,
  label: string,
): boolean {
  const account = createdQueues.has(path) && ownValue(capacity, label)?.memory.value && queues.get(path);
  return !!account && portionOf(account, label).guarantee.memory === 0;
}

/** The RM names another queue if that keeps more than its guarantee because it is protected. */
function noVictims({ books, app, queue }: Situation): [string, ...Setting[]] {
  const words = "nothing that may be taken would make room for it";
  const { path, preemptable } = queue;
  if (path === app.queue.spec.path)
    return isReservedInVain(books, app)
      ? [
          `${words}, since Hadoop counts its reservation as room that it has`,
          ["preemption.hadoop.selectReserved", false],
        ]
      : [words];
  // No value is shown, since the key that the user wrote may say the opposite: `disable_preemption`.
  return preemptable
    ? [`${words}, and the AMs of ${path} are protected`, [`${path}.amPreemptable`]]
    : [`${words}, and ${path} is protected`, [`${path}.preemptable`]];
}

function isReservedInVain(books: Books, app: AppAccount): boolean {
  if (!isHadoopCapacity(books) || books.revision.preemption.hadoop.selectReserved) return false;
  return [...books.reservations.values()].includes(app);
}

function userRunningApps({ books, app }: Situation): [string, Setting] {
  const { maxRunningAppsByUser, defaultMaxRunningAppsByUser } = books.revision.scheduler;
  const named = ownValue(maxRunningAppsByUser, app.user);
  const path = named === undefined ? "defaultMaxRunningAppsByUser" : `maxRunningAppsByUser.${app.user}`;
  const setting: Setting = [`scheduler.${path}`, named ?? defaultMaxRunningAppsByUser];
  return [`${app.user} was running as many apps as a user may`, setting];
}

/** The reasons that come down to a lack of room. */
const ROOMLESS = new Set<BlockReason>(["no-victims", "no-room", "dead-zone", "preemption-off"]);

export function describeDelay(books: Books, app: AppAccount, delay: Delay): string {
  const { reason, queue, label = DEFAULT_PARTITION, limitMb, limitVcores } = delay;
  const vcores = limitVcores === undefined ? "" : ` and ${formatCountOf(Math.floor(limitVcores), "vcore")}`;
  const [words, ...settings] = REASONS[reason]({
    books,
    app,
    queue: (books.queues.get(queue) ?? app.queue).spec,
    label,
    of: limitMb === undefined ? "" : ` of ${formatMemory(limitMb)}${vcores}${label && ` on ${label} nodes`}`,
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
