/** What each event of the RM in office does: first the rules and findings, then the accounts. */
import type {
  AppEvent,
  AskEvent,
  AttemptEvent,
  CancelEvent,
  ContainerEvent,
  Event,
  HoldEvent,
  NodeEvent,
  NoticeEvent,
  ReassignEvent,
  Stamp,
} from "../../shared/protocol/events.ts";
import { ExitStatus } from "../../shared/protocol/exit-status.ts";
import { isFinal } from "../../shared/protocol/states.ts";
import type { ContainerAccount } from "./books/accounts.ts";
import { appOf, openApp, updateApp, updateAttempt } from "./books/apps.ts";
import { block, setAsk } from "./books/asks.ts";
import type { Books } from "./books/books.ts";
import { containerOf, isEnded, isLive, moveContainer, retire } from "./books/containers.ts";
import { nodeOf, updateNode } from "./books/nodes.ts";
import { createQueue } from "./books/office.ts";
import { cancel, reassign, settleEnding, warn } from "./books/preemption.ts";
import { noteDemand, noteGain } from "./findings/loop.ts";
import { judgeStarvation } from "./findings/starvation.ts";
import { excuseVacancies, fillVacancies } from "./findings/useless-kill.ts";
import { endedAppStaysEnded, newAttemptStartsEmpty, storedAppsSurvive } from "./rules/apps.ts";
import { awaitRestore, demandIsRestored, restoreIsOwed, waiveRestores } from "./rules/demand.ts";
import { compareEndings, noteEnding } from "./rules/endings.ts";
import { followsLifecycle, grantAnswersAsk, grantFitsNode } from "./rules/grants.ts";
import {
  killFollowsDeadline,
  noticeGivesGrace,
  noticeIsNews,
  noticeStands,
  reassignmentHasClaim,
  victimIsPreemptable,
} from "./rules/notices.ts";

/** Call it with the time of each of that RM's events. */
export function observeStep(books: Books, t: number): void {
  if (t !== books.rmStepMs && books.unrestored.length > 0) demandIsRestored(books);
  books.rmStepMs = t;
}

export function observeRm(books: Books, event: Event): void {
  switch (event.type) {
    case "ask":
      observeAsk(books, event);
      break;
    case "blocked": {
      const app = books.apps.get(event.app);
      if (app) block(books, app, event);
      break;
    }
    case "hold":
      if (event.kind === "reservation") observeReservation(books, event);
      else if (event.kind === "claim") observeClaim(books, event);
      break;
    case "notice":
    case "observed":
      observeNotice(books, event);
      break;
    case "cancel":
    case "reassign":
      observeNoticeChange(books, event);
      break;
    case "app":
      observeApp(books, event);
      break;
    case "attempt":
      observeAttempt(books, event);
      break;
    case "node":
      observeNode(books, event);
      break;
    case "queue":
      createQueue(books, event.queue);
      break;
  }
}

export function observeContainer(books: Books, event: ContainerEvent & Stamp, inOffice: boolean): void {
  const container = containerOf(books, event);
  if (!container) return;
  const ending = isEnded(event.to);
  if (inOffice) {
    followsLifecycle(books, container, event);
    if (event.to === "ALLOCATED") judgeGrant(books, container, event);
    else if (ending && isLive(container.state)) judgeEnding(books, container, event);
    moveContainer(books, container, event);
  }
  if (ending) {
    noteEnding(container, event);
    compareEndings(books, container);
  }
  if (ending || !inOffice) retire(books, container);
}

function judgeGrant(books: Books, container: ContainerAccount, event: ContainerEvent): void {
  grantAnswersAsk(books, container, event);
  grantFitsNode(books, container, event);
  if (event.am) newAttemptStartsEmpty(books, container);
  if (container.node.vacancies.length > 0) fillVacancies(books, container, event);
  judgeStarvation(books, container.app.queue);
  noteGain(container.app);
}

function judgeEnding(books: Books, container: ContainerAccount, event: ContainerEvent & Stamp): void {
  // A COMPLETED with this status passes on an earlier RM's kill.
  if (event.to === "KILLED" && event.exit === ExitStatus.PREEMPTED) {
    killFollowsDeadline(books, container, event.t);
  }
  awaitRestore(books, container, event);
  settleEnding(books, container, event);
}

function observeAsk(books: Books, event: AskEvent): void {
  const app = appOf(books, event.app);
  if (!app) return;
  if (event.restored !== undefined) restoreIsOwed(books, app, event);
  if (event.count === 0) judgeStarvation(books, app.queue);
  setAsk(books, app, event);
  noteDemand(books, app);
}

function observeReservation(books: Books, event: HoldEvent): void {
  const [node, app] = [books.nodes.get(event.node), books.apps.get(event.app)];
  if (!node) return;
  if (app && event.state === "placed") books.reservations.set(node, app);
  else books.reservations.delete(node);
}

function observeClaim({ claims }: Books, { hold, state, node, app }: HoldEvent): void {
  const onNode = claims.get(node) ?? new Map<number, string>();
  if (state === "placed") claims.set(node, onNode.set(hold, app));
  else if (onNode.delete(hold) && onNode.size === 0) claims.delete(node);
}

function observeNotice(books: Books, notice: NoticeEvent & Stamp): void {
  const container = books.containers.get(notice.container);
  if (notice.type === "notice") {
    noticeIsNews(books, container, notice);
    noticeGivesGrace(books, notice);
    if (container) victimIsPreemptable(books, container, notice);
  }
  if (container && isLive(container.state)) warn(books, container, notice);
}

function observeNoticeChange(books: Books, event: CancelEvent | ReassignEvent): void {
  const container = books.containers.get(event.container);
  noticeStands(books, container, event);
  if (!container) return;
  if (event.type === "cancel") cancel(books, container);
  else {
    reassignmentHasClaim(books, container, event);
    reassign(books, container, event);
  }
}

function observeApp(books: Books, event: AppEvent): void {
  // Ids are handed out before submission, so a new app can have a lower one than a forgotten app.
  const app = appOf(books, event.app) ?? (isFinal(event.state) ? undefined : openApp(books, event.app));
  if (!app) return;
  endedAppStaysEnded(books, app, event);
  updateApp(books, app, event);
}

function observeAttempt(books: Books, event: AttemptEvent): void {
  const app = appOf(books, event.app);
  if (!app) return;
  if (app.pendingMb > 0) judgeStarvation(books, app.queue);
  const wasLive = app.attemptLive;
  updateAttempt(books, app, event);
  if (!wasLive || !app.attemptLive) waiveRestores(books, app);
}

function observeNode(books: Books, event: NodeEvent): void {
  if (books.office?.serving === false) {
    books.office.serving = true;
    storedAppsSurvive(books);
  }
  const node = nodeOf(books, event.node);
  excuseVacancies(books, node);
  updateNode(books, node, event);
}
