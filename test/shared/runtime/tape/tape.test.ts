import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { CALLS } from "../../../../shared/protocol/messages.ts";
import { pack, unpack } from "../../../../shared/runtime/nats/codec.ts";
import { fromTape, listOf, toTape, WHOLE } from "../../../../shared/runtime/tape/layout.ts";
import { messagesLayout } from "../../../../shared/runtime/tape/messages.ts";

const overTheWire = (layout, value) => fromTape(layout, unpack(pack(toTape(layout, value))));

const text = fc.oneof(fc.constantFrom("", "nm1", "__proto__", '"\n'), fc.string({ unit: "grapheme" }));
const number = fc.oneof(
  fc.nat(),
  fc.maxSafeInteger(),
  fc.constantFrom(0.5, 2 ** 28 - 1, 2 ** 28, Infinity, NaN),
);
const scalar = fc.oneof(text, number, fc.boolean(), fc.constant(null));

/** Values of a schema's shape, with any scalar at each leaf. */
function shapedLike(schema) {
  if (schema instanceof z.ZodOptional) return fc.option(shapedLike(schema.unwrap()), { nil: undefined });
  if (schema instanceof z.ZodArray) return fc.array(shapedLike(schema.element), { maxLength: 2 });
  if (schema instanceof z.ZodLiteral) return fc.constant(schema.value);
  if (schema instanceof z.ZodDiscriminatedUnion) return fc.oneof(...schema.options.map(shapedLike));
  if (!(schema instanceof z.ZodObject)) return scalar;
  const fields = Object.entries(schema.shape).map(([key, field]) => [key, shapedLike(field)]);
  return fc.record(Object.fromEntries(fields));
}

test("any row of values comes back as it was", () => {
  const values = fc.array(fc.oneof(scalar, fc.constant(undefined), fc.record({ inner: text })), {
    size: "large",
  });
  const property = fc.property(values, (row) => void expect(overTheWire(listOf(WHOLE), row)).toEqual(row));
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test.each(Object.entries(CALLS))("the messages of %s come back as they were", (call, schemas) => {
  const envelope = { to: text, from: text, call: fc.constant(call), life: fc.nat(), n: fc.nat() };
  const reply = { ...envelope, kind: fc.constant("reply"), epoch: fc.option(fc.nat(), { nil: undefined }) };
  const message = fc.oneof(
    fc.record({ ...envelope, kind: fc.constant("request"), body: shapedLike(schemas.request) }),
    fc.record({ ...reply, body: shapedLike(schemas.reply) }),
    fc.record({ ...reply, error: fc.record({ name: text, message: text }) }),
  );
  const property = fc.property(fc.array(message), (messages) => {
    expect(overTheWire(messagesLayout(), messages)).toEqual(messages);
  });
  fc.assert(property, { seed: 1, numRuns: 10 });
});

test("a text is stored once, however often it comes", () => {
  const { words, texts } = toTape(listOf(WHOLE), Array(20).fill("application_1_0001"));
  expect([words.length, texts]).toEqual([21, '["application_1_0001"]']);
});

test("a tape that is shorter than it claims is refused", () => {
  const tape = toTape(WHOLE, 1e8);
  expect(() => fromTape(listOf(WHOLE), tape)).toThrow("run out");
});
