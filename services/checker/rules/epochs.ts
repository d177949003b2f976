/** Fencing: at any point of the journal there is one RM, and nobody goes back to an older one. */
import type { ProcessEvent, RmEvent, Stamp, StoredEvent } from "../../../shared/protocol/events.ts";
import { parseContainerId } from "../../../shared/protocol/ids.ts";
import type { MachineAccount } from "../books/accounts.ts";
import type { Books, Life } from "../books/books.ts";
import { violation } from "../remarks.ts";

const EPOCHS_KEPT = 64;

export function epochNeverFalls(books: Books, life: Life, epoch: number): void {
  if (epoch < life.epoch) {
    violation(books, "stale-epoch", `${life.actor} obeyed epoch ${epoch} after epoch ${life.epoch}`);
  } else life.epoch = epoch;
}

/** A start that the NM had queued was taken in earlier, and may run under a later epoch. */
export function startHasCurrentGrant(
  books: Books,
  nm: Life,
  machine: MachineAccount,
  start: ProcessEvent & Stamp,
): void {
  if (nm.epoch <= 0 || start.t === machine.roomMs) return;
  const epoch = parseContainerId(start.container)?.epoch ?? Infinity;
  if (epoch >= nm.epoch) return;
  violation(
    books,
    "stale-epoch",
    `${start.node} started ${start.container}, granted in epoch ${epoch}, after epoch ${nm.epoch}`,
  );
}

export function epochHasOneRm(books: Books, life: Life, { state, epoch }: RmEvent): void {
  const { office } = books;
  if (state !== "active" || epoch !== office?.epoch || life === office.life) return;
  violation(
    books,
    "stale-epoch",
    `${life.actor} became active in epoch ${epoch}, as ${office.life.actor} had`,
  );
}

/** The journal's sequences give the order, so it does not matter whose event comes first. */
export function deposedRmStoresNothing(books: Books, { epoch, sequence }: StoredEvent): void {
  const { stores } = books;
  const rival = stores.find((other) =>
    other.epoch > epoch ? other.first <= sequence : other.epoch < epoch && other.last >= sequence,
  );
  if (rival) {
    const [older, newer] = [Math.min(epoch, rival.epoch), Math.max(epoch, rival.epoch)];
    const record = Math.max(sequence, rival.epoch === older ? rival.last : 0);
    violation(books, "deposed-store", `epoch ${older} stored batch ${record} after epoch ${newer} took over`);
    return;
  }
  const own = stores.findLast((known) => known.epoch === epoch);
  if (own) own.last = Math.max(own.last, sequence);
  else if (stores.push({ epoch, first: sequence, last: sequence }) > EPOCHS_KEPT) stores.shift();
}
