/** Why a container was warned or taken, and all that happened to it. */
import {
  formatDuration,
  formatInstant,
  formatMemory,
  formatPercent,
  formatWork,
} from "../../../shared/format/units.ts";
import type { NoticeReason } from "../../../shared/protocol/events.ts";
import type { ContainerAccount, Fate, Standing, Warning } from "../books/accounts.ts";
import type { Books } from "../books/books.ts";
import { isLive } from "../books/containers.ts";
import { workOf } from "../books/processes.ts";
import { describeExit } from "./exits.ts";
import { historyOf, type Moment } from "./history.ts";
import { cite, grace, type Setting, shareSettings } from "./settings.ts";

export interface Story {
  container: string;
  /** A few sentences. */
  answer: string;
  history: Moment[];
}

export function storyOf(books: Books, container: ContainerAccount): Story {
  const { fate } = container;
  const sentences = fate?.outcome ? taken(books, container, fate) : untaken(books, container);
  return {
    container: container.id,
    answer: sentences.filter(Boolean).join(" "),
    history: historyOf(container),
  };
}

function subjectOf({ am, app, memory, node, started }: ContainerAccount): string {
  const role = am ? "The AM" : started?.task === undefined ? "A container" : `Task ${started.task}`;
  return `${role} of ${app.name} (${formatMemory(memory)} on ${node.name})`;
}

function taken(books: Books, container: ContainerAccount, fate: Fate): string[] {
  const { outcome, cause } = fate;
  const subject = subjectOf(container);
  const endedMs = container.endedMs ?? books.nowMs;
  const at = `at ${formatInstant(endedMs)}`;
  if (!cause) return [`${subject} died ${at}, because its AM was preempted.`, work(container)];
  const { notice } = cause;
  const claimant = cause.for ? ` for ${claimantOf(books, cause)}` : "";
  const afterNotice = `${formatDuration(endedMs - notice.t)} after its notice`;
  const graced = notice.deadline - notice.t === books.revision.preemption.graceMs;
  const how =
    outcome === "killed"
      ? `was killed${claimant} ${at}, ${afterNotice}${graced ? cite(books, grace(books)) : ""}`
      : outcome === "yielded"
        ? `was yielded${claimant} ${at}, ${afterNotice}`
        : `was yielded${claimant} ${at}, in place of ${notice.container}`;
  const first =
    !cause.reassigned || !notice.for ? "" : `That notice was first given for ${claimantOf(books, notice)}.`;
  return [`${subject} ${how}.`, first, why(books, container, cause), heir(fate), work(container)];
}

function untaken(books: Books, container: ContainerAccount): string[] {
  const { fate, state, ending: exit, endedMs } = container;
  const subject = subjectOf(container);
  const ending = exit
    ? `It ended${endedMs === undefined ? "" : ` at ${formatInstant(endedMs)}`}: ${describeExit(exit)}.`
    : isLive(state)
      ? "It had not ended when the log did."
      : "No RM has reported it since the RM changed.";
  const warning = fate?.warnings.at(-1);
  if (!warning) return [`${subject} was never warned or preempted.`, ending];
  const { notice, cancelledMs } = warning;
  const warned = `warned${notice.for ? ` for ${claimantOf(books, notice)}` : ""} at ${formatInstant(notice.t)}`;
  const what =
    notice.type === "observed"
      ? `would have been ${warned}, but preemption only observes${cite(books, ["preemption.observeOnly", true])}`
      : cancelledMs !== undefined
        ? `was ${warned}, and spared at ${formatInstant(cancelledMs)}`
        : fate?.open
          ? `was ${warned}, and may be killed from ${formatInstant(notice.deadline)}`
          : `was ${warned}, but was not taken`;
  return [`${subject} ${what}.`, why(books, container, warning), ending];
}

function claimantOf({ apps }: Books, named: Pick<Warning, "for" | "forApp">): string {
  const app = apps.get(named.forApp ?? "");
  return app ? `${app.name} in ${named.for}` : `${named.for}`;
}

function standing({ path, usedMb, guaranteeMb }: Standing): string {
  if (guaranteeMb < 1) return `${path} had ${formatMemory(usedMb)} and no guarantee`;
  const amounts = `${formatMemory(usedMb)} of ${formatMemory(guaranteeMb)}`;
  return `${path} was at ${formatPercent(usedMb / guaranteeMb)} of its guarantee, with ${amounts}`;
}

const CAUSES: Record<NoticeReason, (books: Books, container: ContainerAccount) => [string, ...Setting[]]> = {
  guarantee: () => [""],
  "min-share": () => ["It was warned for a claimant below its minimum share"],
  balance: ({ revision: { preemption }, scenario }) => [
    "The queues were being evened out beyond their guarantees",
    scenario.policy === "hadoop"
      ? ["preemption.hadoop.balance.enabled", preemption.hadoop.balance.enabled]
      : ["preemption.balanceAfterMs", formatDuration(preemption.balanceAfterMs)],
  ],
  priority: () => ["It was warned for a claimant of higher priority"],
  "within-queue": (_, { app }) => [`${app.name} had more than its share of ${app.queue.spec.path}`],
  reservation: (_, { node }) => [`A container was reserved on ${node.name}, and did not fit`],
  "with-am": () => ["Its AM was being taken, and an app's containers go with their AM"],
  overcommit: (_, { node }) => [`${node.name} had shrunk below what it was running`],
  injected: () => ["A fault asked for it, whatever the policy thought"],
};

function why(books: Books, container: ContainerAccount, { notice, donor, claimant }: Warning): string {
  const [cause, ...settings] = CAUSES[notice.reason](books, container);
  const sentences = cause ? [`${cause}${cite(books, ...settings)}.`] : [];
  if (claimant && claimant.path !== donor.path) {
    const share = cite(books, ...shareSettings(books, donor.path));
    sentences.push(`At the notice, ${standing(donor)}${share}; ${standing(claimant)}.`);
  } else if (notice.reason === "guarantee") sentences.push(`At the notice, ${standing(donor)}.`);
  return sentences.join(" ");
}

function heir({ heir, useless, vacant }: Fate): string {
  if (!heir) return vacant ? "Nobody has used its room." : "";
  const went = `Its room went to ${heir.name} in ${heir.queue} at ${formatInstant(heir.t)}`;
  return useless ? `${went}, so it helped no starved claimant.` : `${went}.`;
}

function work(container: ContainerAccount): string {
  if (!container.started) return "It had not started.";
  if (container.gone?.progressMs === undefined) return "";
  const { savedGbSeconds, lostGbSeconds } = workOf(container);
  const lost = lostGbSeconds > 0 ? formatWork(lostGbSeconds) : "none";
  if (savedGbSeconds > 0)
    return `A checkpoint saved ${formatWork(savedGbSeconds)} of work, and ${lost} was lost.`;
  return lostGbSeconds > 0 ? `${lost} of work was lost.` : "No work was lost.";
}
