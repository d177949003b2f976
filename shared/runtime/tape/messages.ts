/** The layout of messages, made from the schemas of their calls. */
import * as z from "zod";
import { once } from "../../once.ts";
import { CALLS, type Message } from "../../protocol/messages.ts";
import { constant, type Layout, listOf, oneOf, optional, record, WHOLE } from "./layout.ts";

function mapValues<From, To>(object: Record<string, From>, map: (value: From, key: string) => To) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));
}

/** A record that several calls carry is laid out once, so that its code is compiled once. */
const known = new Map<z.core.$ZodType, Layout>();

function layoutOf(schema: z.core.$ZodType): Layout {
  const layout = known.get(schema) ?? newLayoutOf(schema);
  known.set(schema, layout);
  return layout;
}

function newLayoutOf(schema: z.core.$ZodType): Layout {
  if (schema instanceof z.ZodObject) return record(mapValues(schema.shape, layoutOf));
  if (schema instanceof z.ZodArray) return listOf(layoutOf(schema.element));
  if (schema instanceof z.ZodLiteral) return constant(schema.value);
  if (schema instanceof z.ZodOptional) return optional(layoutOf(schema.unwrap()));
  if (!(schema instanceof z.ZodDiscriminatedUnion)) return WHOLE;
  const key = schema.def.discriminator;
  const options = (schema.options as z.ZodObject[]).map((option) => [
    option.shape[key].value,
    layoutOf(option),
  ]);
  return oneOf<Record<string, unknown>>(key, Object.fromEntries(options));
}

const envelope = (kind: Message["kind"], call: string) => ({
  kind: constant(kind),
  to: WHOLE,
  from: WHOLE,
  call: constant(call),
  life: WHOLE,
  n: WHOLE,
});

/** Made on first use, since a quiet cluster sends no bundle. */
export const messagesLayout = once(() => {
  const requests = mapValues(CALLS, ({ request }, call) =>
    record({ ...envelope("request", call), body: layoutOf(request) }),
  );
  const replies = mapValues(CALLS, ({ reply }, call) =>
    record({ ...envelope("reply", call), epoch: WHOLE, body: optional(layoutOf(reply)), error: WHOLE }),
  );
  const byCall = (layouts: typeof requests) => oneOf<Message>("call", layouts);
  return listOf(oneOf<Message>("kind", { request: byCall(requests), reply: byCall(replies) }));
});
