/** What an NM may start. Each rule reads that NM's own order, before the accounts change. */
import type { ProcessEvent, Stamp } from "../../../shared/protocol/events.ts";
import type { ContainerAccount, MachineAccount } from "../books/accounts.ts";
import { type Books, fits } from "../books/books.ts";
import { violation } from "../remarks.ts";
import { formatSize } from "./words.ts";

type Start = ProcessEvent & Stamp;

export function startFitsMachine(books: Books, { used, size }: MachineAccount, start: Start): void {
  if (fits(books, used, start, size)) return;
  const what = `${start.container} (${formatSize(books, start)})`;
  const room = `${formatSize(books, used)} of its ${formatSize(books, size)} in use`;
  violation(books, "start-beyond-size", `${start.node} started ${what} with ${room}`);
}

export function startIsFirst(books: Books, container: ContainerAccount, start: Start): void {
  const earlier = container.started ?? container.gone;
  if (!earlier) return;
  // A daemon that is killed may not have stored its last step, and its successor then takes that step again.
  const redone = earlier.life !== start.life && books.machines.get(start.node)?.kept && !container.machine;
  if (redone && earlier.node === start.node) return;
  if (container.started) violation(books, "start-twice", `${start.node} started ${container.id} again`);
  else violation(books, "start-after-kill", `${start.node} started ${container.id} after its kill`);
}
