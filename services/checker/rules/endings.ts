/**
 * The RM, the NM and the AM agree on how a container ended. Their reports are joined by id and can come in
 * any order, so a disagreement is only a dispute until the log is over.
 */
import type { ContainerEvent } from "../../../shared/protocol/events.ts";
import { ExitStatus } from "../../../shared/protocol/exit-status.ts";
import type { ContainerAccount, Ending } from "../books/accounts.ts";
import type { Books } from "../books/books.ts";
import { violation } from "../remarks.ts";

/** The statuses that an NM has only from an RM. Any other means that the process had exited first. */
const ORDERED = new Set<number | undefined>([
  ExitStatus.ABORTED,
  ExitStatus.PREEMPTED,
  ExitStatus.KILLED_BY_RESOURCEMANAGER,
  ExitStatus.KILLED_AFTER_APP_COMPLETION,
]);

/** A deposed RM's endings count too, since those who have not heard of its successor still obey it. */
export function noteEnding(container: ContainerAccount, { to, exit }: ContainerEvent): void {
  container.ending = { state: to, exit, earlier: container.ending };
}

export function compareEndings(books: Books, container: ContainerAccount): void {
  const problem = amDisagrees(books, container) ?? nmDisagrees(books, container);
  if (problem) books.disputes.set(container.id, { t: books.nowMs, message: `${container.id} ${problem}` });
  else if (books.disputes.size > 0) books.disputes.delete(container.id);
}

function includes(latest: Ending, exit: number | undefined): boolean {
  return latest.exit === exit || (latest.earlier !== undefined && includes(latest.earlier, exit));
}

const oldestFirst = (latest: Ending): Ending[] =>
  latest.earlier ? [...oldestFirst(latest.earlier), latest] : [latest];

function amDisagrees(books: Books, { ending, heardExit, serial }: ContainerAccount): string | undefined {
  if (heardExit === undefined || (ending && includes(ending, heardExit))) return undefined;
  // The account may be a second one, opened after the first was forgotten.
  if (serial === 0) return undefined;
  if (ending) return `ended with ${oldestFirst(ending)[0]?.exit} at the RM, but its AM heard ${heardExit}`;
  // The last events of a killed RM can be lost with its machine.
  return books.start?.mode === "up" ? undefined : `never ended at the RM, but its AM heard ${heardExit}`;
}

function nmDisagrees(books: Books, container: ContainerAccount): string | undefined {
  const { ending, gone, node, grantedMs } = container;
  if (!ending || !gone || grantedMs === undefined || includes(ending, gone.exit)) return undefined;
  const endings = oldestFirst(ending);
  const reportedByNm = endings.every(
    ({ state, exit }) => state === "COMPLETED" && exit !== ExitStatus.ABORTED,
  );
  if (!reportedByNm && !ORDERED.has(gone.exit)) return undefined;
  // A new RM, too, has lost the node until it registers.
  const nodeWasLost = node.lastOutageMs >= grantedMs;
  const nmRestarted = books.machines.get(node.name)?.life !== (container.started ?? gone).life;
  if (nmRestarted || (nodeWasLost && !reportedByNm)) return undefined;
  return `ended with ${endings[0]?.exit} at the RM, but with ${gone.exit} on ${node.name}`;
}

export function endingsAgree(books: Books): void {
  for (const { t, message } of books.disputes.values()) violation(books, "endings-disagree", message, t);
}
