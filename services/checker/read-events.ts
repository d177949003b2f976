import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import type { Event } from "../../shared/protocol/events.ts";
import { InputError } from "../../shared/scenario/input-error.ts";
import { problemWith } from "./event-shapes.ts";

export const EVENTS_FILE = "events.jsonl";

const CHUNK_BYTES = 1 << 16;
/** The largest event carries one NATS message, of at most 1 MiB. */
const LONGEST_LINE = 16 << 20;

/**
 * Streams a run folder's events. A last line that was torn by a kill is left out. Any other line that is no
 * event throws `InputError`.
 */
export function* readEvents(runFolder: string): Generator<Event, void> {
  const file = join(runFolder, EVENTS_FILE);
  const descriptor = openSync(file, "r");
  const [chunk, decoder] = [Buffer.allocUnsafe(CHUNK_BYTES), new TextDecoder()];
  let line = 0;
  let rest = "";
  try {
    for (let bytes = readSync(descriptor, chunk); bytes > 0; bytes = readSync(descriptor, chunk)) {
      const lines = decoder.decode(chunk.subarray(0, bytes), { stream: true }).split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      for (const text of lines) {
        line++;
        if (text.trim()) yield toEvent(parse(text), file, line);
      }
      if (rest.length > LONGEST_LINE) {
        throw new InputError("this line is over 16 MB long, so it is no event", { file, line: line + 1 });
      }
    }
    const last = parse(rest);
    if (last !== undefined) yield toEvent(last, file, line + 1);
  } finally {
    closeSync(descriptor);
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function toEvent(value: unknown, file: string, line: number): Event {
  const problem = value === undefined ? "it is not JSON" : problemWith(value);
  if (problem) throw new InputError(`this line is not an event (${problem})`, { file, line });
  const event = value as Event;
  // JSON writes Infinity as null.
  if (event.type === "notice" || event.type === "observed") event.deadline ??= Infinity;
  if (event.type === "blocked") event.limitMb ??= undefined;
  return event;
}
