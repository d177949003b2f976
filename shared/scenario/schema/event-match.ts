import type { Mapping } from "../draft.ts";
import { suggest } from "../suggest.ts";
import { EVENT_FIELDS, STAMP_FIELDS } from "./event-fields.ts";
import * as is from "./fields.ts";
import { type Mistake, report, type Scalar, scalarProblem, withNumbersRead } from "./shapes.ts";

const FIELDS = new Map<unknown, Record<string, Scalar>>(Object.entries(EVENT_FIELDS));

/** With no `type`, a field may be any type's. */
function fieldsOf(type: unknown): [name: string, shape: Scalar][] {
  const fields = FIELDS.get(type);
  return [...(fields ? [fields] : FIELDS.values()), STAMP_FIELDS].flatMap((one) => Object.entries(one));
}

/** `ownKeys` stand beside the fields, and are not checked here. */
function* mistakesInMatch({ type, ...match }: Mapping, ownKeys: string[]): Iterable<Mistake> {
  if (type !== undefined && !FIELDS.has(type)) {
    const advice = suggest(String(type), Object.keys(EVENT_FIELDS));
    yield { path: ["type"], message: `no event has this type; ${advice}` };
    return;
  }
  const known = fieldsOf(type);
  for (const [key, value] of Object.entries(match)) {
    if (ownKeys.includes(key)) continue;
    const problems = known.filter(([name]) => name === key).map(([, shape]) => scalarProblem(value, shape));
    if (problems.includes(undefined)) continue;
    const names = new Set(["type", ...known.map(([name]) => name), ...ownKeys]);
    const message =
      problems[0] ?? `no ${type ? `${type} ` : ""}event has this field; ${suggest(key, [...names])}`;
    yield { path: [key], message };
  }
}

/** Fields that an event must have. A misspelt one would match nothing, in silence. */
export const eventMatch = (...ownKeys: string[]) =>
  is
    .record(is.scalar)
    .transform(
      (match) => withNumbersRead(match, { keys: Object.fromEntries(fieldsOf(match.type)) }) as typeof match,
    )
    .superRefine((match, context) => report(mistakesInMatch(match, ownKeys), context));
