/** What an RM may do with a container. Each rule reads that RM's own order, before the accounts change. */
import { formatMemory } from "../../../shared/format/units.ts";
import type {
  ContainerEvent,
  ContainerState,
  InvalidTransitionEvent,
} from "../../../shared/protocol/events.ts";
import type { ContainerAccount } from "../books/accounts.ts";
import { type Books, fits } from "../books/books.ts";
import { isEnded } from "../books/containers.ts";
import { violation } from "../remarks.ts";
import { formatSize } from "./words.ts";

export function noInvalidTransition(
  books: Books,
  { machine, id, state, event }: InvalidTransitionEvent,
): void {
  violation(books, "invalid-transition", `${id} met ${event} in ${state}, which ${machine} does not allow`);
}

export function followsLifecycle(books: Books, { id, state }: ContainerAccount, event: ContainerEvent): void {
  const { from, to } = event;
  // An RM forgets an ended container, and so can learn of its ending again.
  if (from === "NEW" && isEnded(state) && isEnded(to)) return;
  if (from !== state) {
    violation(books, "container-lifecycle", `${id} went from ${from} to ${to}, but it was ${state}`);
  } else if (!mayFollow(from, to)) {
    violation(books, "container-lifecycle", `${id} went from ${from} to ${to}, which no container may`);
  }
}

function mayFollow(from: ContainerState, to: ContainerState): boolean {
  if (to === "ALLOCATED") return from === "NEW";
  if (to === "ACQUIRED") return from === "ALLOCATED";
  if (to === "RUNNING") return from === "ACQUIRED" || from === "NEW";
  return to !== "NEW" && !isEnded(from);
}

export function grantAnswersAsk(books: Books, { id, app }: ContainerAccount, event: ContainerEvent): void {
  const ask = app.asks.get(event.ask ?? "");
  if (!ask) violation(books, "grant-without-ask", `${id} was granted to ${app.name}, which was not asking`);
  else if (ask.memory !== event.memory) {
    const sizes = `${formatMemory(event.memory)}, but ${app.name} asked for ${formatMemory(ask.memory)}`;
    violation(books, "grant-without-ask", `${id} has ${sizes}`);
  }
}

export function grantFitsNode(books: Books, { id, node }: ContainerAccount, event: ContainerEvent): void {
  const { name, state, used, size } = node;
  if (state !== "RUNNING") {
    violation(books, "grant-beyond-node", `${id} was granted on ${name}, which is ${state}`);
  } else if (!fits(books, used, event, size)) {
    const room = `${formatSize(books, used)} of ${formatSize(books, size)} was taken`;
    violation(books, "grant-beyond-node", `${id} got ${formatSize(books, event)} on ${name}, where ${room}`);
  }
}
