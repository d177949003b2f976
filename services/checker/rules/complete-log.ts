/** Whether any event is missing. If so the verdict cannot be `pass`. */
import { formatDuration } from "../../../shared/format/units.ts";
import type { FaultEvent, Stamp } from "../../../shared/protocol/events.ts";
import { roleOf } from "../../../shared/protocol/ids.ts";
import { mayBeForgotten } from "../books/apps.ts";
import type { Books, Life } from "../books/books.ts";
import { missing } from "../remarks.ts";

/** The life that an event belongs to, or undefined if the event is out of its place and must be skipped. */
export function admit(books: Books, actor: string, number: number, seq: number): Life | undefined {
  const latest = books.lives.get(actor);
  const life = latest?.life === number ? latest : otherLife(books, latest, actor, number, seq);
  if (seq === life.seq + 1) {
    life.seq = seq;
    return life;
  }
  if (seq <= life.seq) {
    missing(books, `Event ${seq} of ${nameOf(life)} is repeated or out of order.`);
    return undefined;
  }
  const gap = seq === life.seq + 2 ? `Event ${seq - 1} is` : `Events ${life.seq + 1} to ${seq - 1} are`;
  missing(books, `${gap} missing from ${nameOf(life)}.`);
  life.seq = seq;
  return life;
}

function otherLife(books: Books, latest: Life | undefined, actor: string, number: number, seq: number): Life {
  for (let known = latest; known; known = known.earlier) if (known.life === number) return known;
  const unseen = roleOf(actor) === "am" && mayBeForgotten(books, actor) ? seq - 1 : 0;
  const life = { actor, life: number, seq: unseen, over: false, epoch: -1, earlier: latest };
  books.lives.set(actor, life);
  return life;
}

const nameOf = ({ actor, life }: Life) => `${actor} (life ${life})`;

/** A killed life emits no `stop`. Counting the kills, rather than dating them, compares no two clocks. */
export function excuseKilled(books: Books, fault: FaultEvent & Stamp): void {
  if (fault.do !== "kill") return;
  for (const actor of fault.actors) books.kills.set(actor, (books.kills.get(actor) ?? 0) + 1);
}

export function checkLogIsWhole(books: Books, ongoing: boolean): void {
  const { start, end, nowMs } = books;
  if (!start) missing(books, books.events === 0 ? "The log is empty." : "The log has no start event.");
  else if (ongoing) return;
  else if (!end) missing(books, `The log breaks off at ${formatDuration(nowMs)}, with no end event.`);
  else if (start.mode === "run") checkEveryLifeEnded(books);
}

/** Only real processes can lose the tail of a log. A cluster that stays up cannot know who was killed. */
function checkEveryLifeEnded(books: Books): void {
  for (const latest of books.lives.values()) {
    const role = roleOf(latest.actor);
    if (role !== "rm" && role !== "nm") continue;
    let excuses = books.kills.get(latest.actor) ?? 0;
    for (let life: Life | undefined = latest; life; life = life.earlier) {
      if (life.over || excuses-- > 0) continue;
      missing(
        books,
        `The events of ${nameOf(life)} break off: it neither stopped nor was killed by a fault.`,
      );
    }
  }
  for (const { name, state } of books.nodes.values()) {
    if (state === "RUNNING" && !books.machines.has(name)) missing(books, `No event came from ${name}'s NM.`);
  }
}
