/** A container that is killed before its AM fetches it gives its unit of demand back, once (YARN-1408). */
import type { AskEvent, ContainerEvent } from "../../../shared/protocol/events.ts";
import type { AppAccount, ContainerAccount } from "../books/accounts.ts";
import type { Books } from "../books/books.ts";
import { violation } from "../remarks.ts";

export function awaitRestore(books: Books, container: ContainerAccount, { from, to }: ContainerEvent): void {
  if (from === "ALLOCATED" && (to === "KILLED" || to === "EXPIRED")) books.unrestored.push(container);
}

export function restoreIsOwed(books: Books, app: AppAccount, { ask, count, restored }: AskEvent): void {
  const at = books.unrestored.findLastIndex(({ id }) => id === restored);
  const before = app.asks.get(ask)?.count ?? 0;
  if (at >= 0) books.unrestored.splice(at, 1);
  else {
    const problem = "but its AM had fetched it, or it was restored already";
    violation(books, "demand-invented", `the ask for ${restored} was restored, ${problem}`);
  }
  if (count !== before + 1) {
    const rule = count > before ? "demand-invented" : "demand-lost";
    violation(books, rule, `restoring ${restored} took its ask from ${before} to ${count}`);
  }
}

/** An attempt that ends takes its asks with it. */
export function waiveRestores(books: Books, app: AppAccount): void {
  if (books.unrestored.length > 0) books.unrestored = books.unrestored.filter((one) => one.app !== app);
}

/** Call it once the RM's clock has moved on from the step of the kills. */
export function demandIsRestored(books: Books): void {
  for (const { id, app, am, endedMs } of books.unrestored) {
    if (am || !app.attemptLive) continue;
    const problem = `${app.name} had not fetched it, and its ask was not restored`;
    violation(books, "demand-lost", `${id} was killed while ${problem}`, endedMs);
  }
  books.unrestored = [];
}
