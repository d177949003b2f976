/** Notices, and what became of each. */
import type { ContainerEvent, NoticeEvent, ReassignEvent, Stamp } from "../../../shared/protocol/events.ts";
import { ExitStatus } from "../../../shared/protocol/exit-status.ts";
import { noteLoss } from "../findings/loop.ts";
import { decide, openVacancy } from "../findings/useless-kill.ts";
import type { AppAccount, ContainerAccount, Fate, Taking, Warning } from "./accounts.ts";
import type { Books } from "./books.ts";
import { settleWork } from "./processes.ts";
import { branchOf } from "./queue-tree.ts";
import { refreshShares, standingOf, tally } from "./queues.ts";

/** Whether a notice has no claimant: a fault or a shrunken node is the cause, and not the policy. */
export const isForced = ({ reason }: NoticeEvent) => reason === "overcommit" || reason === "injected";

const newTaking = (): Taking => ({ undecided: 0, justified: false, wasted: [] });

function fateOf(container: ContainerAccount): Fate {
  container.fate ??= {
    open: undefined,
    warnings: [],
    outcome: undefined,
    cause: undefined,
    vacant: false,
    heir: undefined,
    useless: false,
    workSettled: false,
  };
  return container.fate;
}

export function warn(books: Books, container: ContainerAccount, notice: NoticeEvent & Stamp): void {
  const { app } = container;
  const fate = fateOf(container);
  if (notice.type === "observed") {
    if (fate.warnings.length > 0) return;
    tally(app, "observed");
    fate.warnings.push(warningOf(books, app, notice, newTaking()));
    return;
  }
  if (fate.open) lapse(books, container);
  else tally(app, "warned");
  const withAm = container.am || notice.reason === "with-am";
  if (withAm && !app.amTaking?.undecided) app.amTaking = newTaking();
  const taking = (withAm && app.amTaking) || newTaking();
  taking.undecided++;
  taking.justified ||= isForced(notice);
  fate.open = warningOf(books, app, notice, taking);
  fate.warnings.push(fate.open);
  if (notice.contract === "negotiable") app.negotiableNotices++;
}

function warningOf(
  books: Books,
  { queue }: AppAccount,
  notice: NoticeEvent & Stamp,
  taking: Taking,
): Warning {
  refreshShares(books);
  const claimant = notice.for === undefined ? undefined : books.queues.get(notice.for);
  return {
    notice,
    for: notice.for,
    forApp: notice.forApp,
    reassigned: undefined,
    taking,
    donor: standingOf(branchOf(queue, claimant)),
    claimant: claimant && standingOf(branchOf(claimant, queue)),
    cancelledMs: undefined,
  };
}

export function cancel(books: Books, container: ContainerAccount): void {
  const warning = container.fate?.open;
  if (!warning) return;
  warning.cancelledMs = books.nowMs;
  tally(container.app, "cancelled");
  if (warning.notice.contract === "negotiable") acceptOffers(books, container, warning);
  lapse(books, container);
}

export function reassign(books: Books, { fate }: ContainerAccount, event: ReassignEvent): void {
  if (!fate?.open) return;
  fate.open.for = event.for;
  fate.open.forApp = event.forApp;
  fate.open.reassigned = { t: books.nowMs, name: books.apps.get(event.forApp)?.name ?? event.forApp };
}

/** What the AM gave up unasked while a negotiable notice stood was given in its place. */
function acceptOffers(books: Books, { app, memory }: ContainerAccount, warning: Warning): void {
  while (app.offeredMb < memory) {
    const offer = app.offers.pop();
    if (offer?.endedMs === undefined || offer.endedMs < warning.notice.t) break;
    app.offeredMb += offer.memory;
    // The RM cancelled because it no longer needs the room, so a substitute is never useless.
    take(books, offer, "substituted", warning);
  }
  app.offeredMb = Math.max(0, app.offeredMb - memory);
}

/** Ends the notice in force, if any, with nothing taken. */
export function lapse(books: Books, container: ContainerAccount): void {
  const warning = close(container);
  if (warning) decide(books, warning.taking);
}

function close({ app, fate }: ContainerAccount): Warning | undefined {
  const warning = fate?.open;
  if (!warning) return undefined;
  fate.open = undefined;
  if (warning.notice.contract === "negotiable" && --app.negotiableNotices === 0) {
    app.offers.length = 0;
    app.offeredMb = 0;
  }
  return warning;
}

/** Call it before the container's room is taken off its app. */
export function settleEnding(books: Books, container: ContainerAccount, { to, exit }: ContainerEvent): void {
  const { app } = container;
  const warning = container.fate?.open;
  if (!warning && app.negotiableNotices === 0 && app.amKilledMs === undefined) return;
  const givenUp = to === "RELEASED" || exit === ExitStatus.KILLED_BY_APPMASTER;
  const withAm = to === "KILLED" && app.amKilledMs === books.nowMs;
  if (!warning) {
    if (withAm) take(books, container, "collateral", undefined);
    else if (givenUp) offer(container);
  } else if (givenUp || withAm || exit === ExitStatus.PREEMPTED) {
    if (container.am) app.amKilledMs = books.nowMs;
    if (!warning.taking.justified) noteLoss(books, app, warning);
    close(container);
    openVacancy(books, container, take(books, container, givenUp ? "yielded" : "killed", warning), warning);
  } else lapse(books, container);
}

function offer(container: ContainerAccount): void {
  if (container.app.negotiableNotices > 0) container.app.offers.push(container);
}

function take(
  books: Books,
  container: ContainerAccount,
  outcome: Fate["outcome"],
  cause: Warning | undefined,
) {
  const fate = fateOf(container);
  fate.outcome = outcome;
  fate.cause = cause;
  settleWork(container);
  if (!cause) return fate;
  const figure = outcome === "killed" ? "killed" : "yielded";
  tally(container.app, figure);
  container.app.firstTaken ??= container.id;
  const [from, to] = [container.app.queue.spec.path, cause.for];
  const claimant = books.queues.get(to ?? "");
  if (claimant) claimant.claims.taken++;
  const key = `${from}\n${to ?? ""}`;
  const transfer = books.transfers.get(key) ?? { from, to, yielded: 0, killed: 0, memoryMb: 0 };
  transfer[figure]++;
  transfer.memoryMb += container.memory;
  books.transfers.set(key, transfer);
  return fate;
}
