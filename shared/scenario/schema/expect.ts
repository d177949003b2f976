import * as z from "zod";
import { isMapping, type Mapping } from "../draft.ts";
import type { Expectations } from "../model.ts";
import { parseDuration, parseMemory } from "../units.ts";
import { eventMatch } from "./event-match.ts";
import * as is from "./fields.ts";
import { mistakesIn, report, type Shape, withNumbersRead } from "./shapes.ts";
import { SUMMARY_SHAPE } from "./summary-shape.ts";

const range = is.section({ min: is.count.default(0), max: is.countLimit.default(Infinity) }, (exactly) => ({
  min: exactly,
  max: exactly,
}));

const events = is.list(
  is.section({
    match: eventMatch(),
    count: range.prefault({ min: 1 }),
    afterMs: is.duration.default(0),
    beforeMs: is.durationOrNever.default(Infinity),
  }),
);

/** Lets `usedMb` be written as 50GB and `endMs` as 2m, at any depth below such a key. */
function withUnitsRead(value: unknown, read?: (text: string) => number | undefined): unknown {
  if (typeof value === "string") return read?.(value) ?? value;
  if (Array.isArray(value)) return value.map((entry) => withUnitsRead(entry, read));
  if (!isMapping(value)) return value;
  const readerOf = (key: string) =>
    key.endsWith("Mb") ? parseMemory : key.endsWith("Ms") ? parseDuration : read;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, withUnitsRead(inner, readerOf(key))]),
  );
}

const asMeant = (figures: Mapping) => withNumbersRead(withUnitsRead(figures), SUMMARY_SHAPE);

const expectations = (others: Mapping) =>
  z
    .looseObject(
      { events: events.prefault([]), ...others },
      { error: "must be a mapping shaped like the summary" },
    )
    .superRefine((written: Mapping, context) => {
      const own = ["events", ...Object.keys(others)];
      const figures = Object.fromEntries(Object.entries(written).filter(([key]) => !own.includes(key)));
      // Our own keys are there to be suggested.
      const shape: Shape = {
        keys: { ...SUMMARY_SHAPE.keys, ...Object.fromEntries(own.map((key) => [key, "text"])) },
      };
      report(mistakesIn(asMeant(figures), shape), context);
    });

const split = ({ events, ...summary }: Mapping) => ({ summary: asMeant(summary), events }) as Expectations;

export const expect = expectations({
  byPolicy: is.dictionary(expectations({}).transform(split)).optional(),
}).transform(({ byPolicy, ...rest }) => ({
  general: split(rest),
  byPolicy: byPolicy as Map<string, Expectations> | undefined,
}));
