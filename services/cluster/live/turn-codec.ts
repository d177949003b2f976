/** A turn as the spool holds it. */
import type { Event } from "../../../shared/protocol/events.ts";
import {
  constant,
  fromTape,
  listOf,
  oneOf,
  record,
  toTape,
  WHOLE,
} from "../../../shared/runtime/tape/layout.ts";
import type { Tape } from "../../../shared/runtime/tape/tape.ts";
import { EVENT_FIELDS, STAMP_FIELDS } from "../../../shared/scenario/schema/event-fields.ts";
import type { Turn } from "./control.ts";

export type PackedTurn = Omit<Turn, "events"> & { readonly events: Tape };

/** Nearly all of a busy cluster's events. None has a list, so `EVENT_FIELDS` has every key of theirs. */
const COMMONEST = ["container", "process", "heard", "ask", "blocked", "hold"] as const;

function layoutOf(type: (typeof COMMONEST)[number]) {
  const fields = Object.keys({ ...EVENT_FIELDS[type], ...STAMP_FIELDS }).map((key) => [key, WHOLE]);
  return record({ type: constant(type), ...Object.fromEntries(fields) });
}

const EVENTS = listOf(
  oneOf<Event>("type", Object.fromEntries(COMMONEST.map((type) => [type, layoutOf(type)]))),
);

export const packTurn = (turn: Turn): PackedTurn => ({ ...turn, events: toTape(EVENTS, turn.events) });
export const unpackTurn = (turn: PackedTurn): Turn => ({ ...turn, events: fromTape(EVENTS, turn.events) });
