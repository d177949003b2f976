/** The fields that the checker relies on, for events that come from a file. Any others may be there too. */

import * as z from "zod";
import { BLOCK_REASONS, CONTAINER_STATES, type Event, NOTICE_REASONS } from "../../shared/protocol/events.ts";
import { AppState, NodeState } from "../../shared/protocol/records.ts";
import { END_REASONS, MODE } from "../../shared/scenario/schema/event-fields.ts";

const [text, number] = [z.string(), z.number()];
const size = { memory: number, vcores: number };
const placed = { container: text, app: text, node: text, ...size };
const state = z.enum(CONTAINER_STATES);
const notice = {
  container: text,
  reason: z.enum(NOTICE_REASONS),
  for: text.optional(),
  deadline: number.nullable(),
};

const FIELDS: Partial<Record<Event["type"], z.ZodRawShape>> = {
  rm: { state: text, epoch: number, revision: number.optional() },
  queue: { queue: text },
  stored: { epoch: number, sequence: number },
  node: { node: text, state: NodeState, label: text, ...size },
  app: { app: text, name: text, queue: text, user: text, state: AppState, diagnostics: text.optional() },
  attempt: { app: text, attempt: z.int().max(1e6), state: text },
  ask: { app: text, ask: text, label: text, count: number, ...size },
  blocked: {
    app: text,
    reason: z.enum(BLOCK_REASONS),
    queue: text,
    label: text.optional(),
    limitMb: number.nullish(),
    limitVcores: number.optional(),
  },
  hold: { hold: number, kind: text, state: text, app: text, node: text },
  container: { ...placed, am: z.boolean(), from: state, to: state, exit: number.optional() },
  notice,
  observed: notice,
  cancel: { container: text },
  reassign: { container: text, for: text, forApp: text },
  process: {
    ...placed,
    state: text,
    task: text.optional(),
    progressMs: number.optional(),
    overheadMs: number.optional(),
  },
  machine: { node: text, running: z.array(text).optional(), ...size },
  synced: { epoch: number },
  heard: { container: text, exit: number },
  submit: { app: text, name: text, tasks: number },
  fault: { do: text, actors: z.array(text) },
  start: { format: z.literal(1), mode: z.enum(MODE.words) },
  end: {
    reason: z.enum(END_REASONS),
    maxLagMs: number,
    unfired: z.array(number),
  },
};

const Stamped = z.object({ type: text, t: number, actor: text, life: number, seq: number });

const SHAPES = new Map(Object.entries(FIELDS).map(([type, fields]) => [type, Stamped.extend(fields)]));

/** What keeps a parsed line from being an event, if anything does. */
export function problemWith(value: unknown): string | undefined {
  const shape = SHAPES.get((value as Event | null)?.type ?? "") ?? Stamped;
  const issue = shape.safeParse(value).error?.issues[0];
  return issue && [...issue.path, issue.message].join(": ");
}
