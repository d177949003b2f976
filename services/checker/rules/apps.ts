/** An accepted app is never lost, an ended one stays ended, and its containers end with it. */
import { formatCountOf } from "../../../shared/format/units.ts";
import type { AppEvent } from "../../../shared/protocol/events.ts";
import type { AppAccount, ContainerAccount } from "../books/accounts.ts";
import type { Books } from "../books/books.ts";
import { violation } from "../remarks.ts";

export function endedAppStaysEnded(books: Books, app: AppAccount, { state }: AppEvent): void {
  if (app.endedMs === undefined || state === app.state) return;
  violation(books, "app-revived", `${app.name} (${app.id}) became ${state} after it was ${app.state}`);
}

const isStored = ({ state }: AppAccount) => state !== "NEW" && state !== "NEW_SAVING";

/** Call it when an RM takes its first node: by then it has reported every app that it recovered. */
export function storedAppsSurvive(books: Books): void {
  for (const app of books.apps.values()) if (isStored(app)) survives(books, app);
}

/** A client's word is joined by id, so it is judged only once the log is over. */
export function acknowledgedAppsSurvive(books: Books): void {
  if (!books.office?.serving) return;
  for (const app of books.apps.values()) if (app.acknowledged && !isStored(app)) survives(books, app);
}

function survives(books: Books, app: AppAccount): void {
  const epoch = books.office?.epoch;
  if (app.endedMs !== undefined || app.epoch === epoch) return;
  violation(books, "app-lost", `${app.name} (${app.id}) was accepted, but epoch ${epoch} does not know it`);
}

export function newAttemptStartsEmpty(books: Books, { app }: ContainerAccount): void {
  if (app.spec?.keepContainers === false) hasNoTasks(books, app, "its next AM was granted");
}

export function endedAppsAreEmpty(books: Books): void {
  for (const app of books.apps.values())
    if (app.endedMs !== undefined) hasNoTasks(books, app, "it had ended");
}

function hasNoTasks(books: Books, { name, taskContainers }: AppAccount, when: string): void {
  if (taskContainers === 0) return;
  const held = formatCountOf(taskContainers, "task container");
  violation(books, "container-outlives-attempt", `${name} still had ${held} when ${when}`);
}
