/** What an RM owes an AM before it takes a container. A new RM starts with no notice in force. */
import { formatDuration } from "../../../shared/format/units.ts";
import type {
  CancelEvent,
  NoticeEvent,
  NoticeReason,
  ReassignEvent,
  Stamp,
} from "../../../shared/protocol/events.ts";
import type { ContainerAccount } from "../books/accounts.ts";
import type { Books } from "../books/books.ts";
import { isLive } from "../books/containers.ts";
import { isForced } from "../books/preemption.ts";
import { violation } from "../remarks.ts";

/** Hadoop's other selectors ignore `disable_preemption`, and so does our model of them. */
const BETWEEN_QUEUES = new Set<NoticeReason>(["guarantee", "min-share", "balance"]);

export function noticeIsNews(
  books: Books,
  container: ContainerAccount | undefined,
  notice: NoticeEvent,
): void {
  const open = container?.fate?.open?.notice;
  if (!container || !isLive(container.state)) {
    violation(books, "stray-notice", `${notice.container} was warned, but it is not a live container`);
  } else if (open?.reason === notice.reason && open.deadline <= notice.deadline) {
    violation(books, "stray-notice", `${notice.container} was warned again while its notice stood`);
  }
}

export function noticeStands(
  books: Books,
  container: ContainerAccount | undefined,
  change: CancelEvent | ReassignEvent,
): void {
  if (!container?.fate?.open)
    violation(books, "stray-notice", `${change.container} had no notice to ${change.type}`);
}

/** Or a policy could pass off any kill as useful, by naming whoever will get the room. */
export function reassignmentHasClaim(
  books: Books,
  { id, app, node }: ContainerAccount,
  { forApp }: ReassignEvent,
): void {
  const claimants = [...(books.claims.get(node.name)?.values() ?? [])];
  if (forApp === app.id) violation(books, "stray-notice", `${id} was reassigned to its own app`);
  else if (!claimants.includes(forApp))
    violation(books, "stray-notice", `${id} was reassigned to ${forApp}, which has no claim on ${node.name}`);
}

/** Only `planned` promises this: Hadoop's stale marks can bring a deadline forward. */
export function noticeGivesGrace(books: Books, notice: NoticeEvent & Stamp): void {
  const { graceMs } = books.revision.preemption;
  const givenMs = notice.deadline - notice.t;
  if (givenMs >= graceMs || books.scenario.policy !== "planned") return;
  if (isForced(notice) || notice.reason === "with-am") return;
  const times = `${formatDuration(givenMs)} of notice, and the grace is ${formatDuration(graceMs)}`;
  violation(books, "short-notice", `${notice.container} got ${times}`);
}

export function victimIsPreemptable(books: Books, { id, app }: ContainerAccount, notice: NoticeEvent): void {
  const { path, preemptable } = app.queue.spec;
  if (preemptable || notice.for === path || !BETWEEN_QUEUES.has(notice.reason)) return;
  violation(books, "protected-queue", `${id} was warned, but nothing may be taken from ${path}`);
}

export function killFollowsDeadline(books: Books, { id, fate }: ContainerAccount, t: number): void {
  const deadline = fate?.open?.notice.deadline;
  if (deadline === undefined) {
    const lapsed = fate?.warnings.at(-1);
    const problem = !lapsed
      ? "with no notice"
      : lapsed.cancelledMs === undefined
        ? "with no notice from this RM"
        : "after its notice was cancelled";
    violation(books, "kill-without-notice", `${id} was preempted ${problem}`);
  } else if (t < deadline) {
    violation(books, "kill-before-deadline", `${id} was killed ${formatDuration(deadline - t)} early`);
  }
}
