/** What each event does: first the rules, then the accounts. */

import type { Event, ProcessEvent, Stamp } from "../../shared/protocol/events.ts";
import { RUNNER } from "../../shared/protocol/ids.ts";
import type { ContainerAccount } from "./books/accounts.ts";
import { acknowledgeApp, appOf } from "./books/apps.ts";
import type { Books, Life } from "./books/books.ts";
import { containerOf, retire } from "./books/containers.ts";
import { updateOffice } from "./books/office.ts";
import { endProcess, settleWork, startProcess, updateMachine } from "./books/processes.ts";
import { advanceClock } from "./books/queues.ts";
import { countMatches } from "./figures/expect.ts";
import { observeContainer, observeRm, observeStep } from "./observe-rm.ts";
import { refusal } from "./remarks.ts";
import { noteSave, promiseResume, resumesFromCheckpoint } from "./rules/checkpoints.ts";
import { admit, excuseKilled } from "./rules/complete-log.ts";
import { compareEndings } from "./rules/endings.ts";
import {
  deposedRmStoresNothing,
  epochHasOneRm,
  epochNeverFalls,
  startHasCurrentGrant,
} from "./rules/epochs.ts";
import { noInvalidTransition } from "./rules/grants.ts";
import { startFitsMachine, startIsFirst } from "./rules/starts.ts";

export function observe(books: Books, event: Event): void {
  const { t, type } = event;
  const life = admit(books, event.actor, event.life, event.seq);
  if (!life) return;
  books.events++;
  if (t > books.nowMs) advanceClock(books, t);
  if (books.matches.length > 0) countMatches(books.scenario.expect?.events ?? [], books.matches, event);
  const inOffice = life === books.office?.life;
  if (inOffice) observeStep(books, t);
  if (type === "container") observeContainer(books, event, inOffice);
  else if (type === "process") observeProcess(books, event, life);
  else if (type === "heard") {
    const container = books.containers.get(event.container);
    if (!container) return;
    container.heardExit = event.exit;
    compareEndings(books, container);
  } else {
    if (inOffice) observeRm(books, event);
    observeRun(books, event, life);
  }
}

function observeProcess(books: Books, event: ProcessEvent & Stamp, life: Life): void {
  // A tombstone for a container that the RM never granted names no app that is known.
  if (event.state === "refused" && !books.apps.has(event.app)) return;
  const container = containerOf(books, event);
  if (!container) return;
  if (container.promisedMs > 0) resumesFromCheckpoint(books, container, event);
  switch (event.state) {
    case "started":
      observeStart(books, container, event, life);
      break;
    case "exited":
    case "refused":
      endProcess(books, container, event);
      settleWork(container);
      compareEndings(books, container);
      retire(books, container);
      break;
    case "resumed":
      container.resumedMs = event.progressMs ?? 0;
      break;
    case "saving":
      noteSave(container, event);
      break;
    case "saved":
      container.savedMs = event.progressMs ?? 0;
      container.lastSaveMs = event.t;
      noteSave(container, event);
      break;
  }
}

function observeStart(
  books: Books,
  container: ContainerAccount,
  event: ProcessEvent & Stamp,
  life: Life,
): void {
  const machine = books.machines.get(event.node);
  startIsFirst(books, container, event);
  if (machine && !container.machine) {
    startFitsMachine(books, machine, event);
    startHasCurrentGrant(books, life, machine, event);
  }
  if (container.app.checkpoints) promiseResume(books, container, event);
  startProcess(container, event, machine);
}

function observeRun(books: Books, event: Event, life: Life): void {
  switch (event.type) {
    case "stored":
      deposedRmStoresNothing(books, event);
      break;
    case "synced":
      epochNeverFalls(books, life, event.epoch);
      break;
    case "rm":
      epochHasOneRm(books, life, event);
      updateOffice(books, life, event);
      break;
    case "machine":
      updateMachine(books, event);
      break;
    case "submit": {
      const app = appOf(books, event.app);
      if (app) acknowledgeApp(books, app, event);
      break;
    }
    case "refused":
      if (event.from === RUNNER) refusal(books, `The RM refused ${event.call}: ${event.reason}.`);
      break;
    case "invalid-transition":
      noInvalidTransition(books, event);
      break;
    case "fault":
      excuseKilled(books, event);
      books.upsetMs = books.nowMs;
      books.calm++;
      break;
    case "stop":
      life.over = true;
      break;
    case "start":
      books.start ??= event;
      break;
    case "end":
      books.end = event;
      break;
  }
}
