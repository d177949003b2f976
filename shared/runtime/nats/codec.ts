/** Messages as bytes. Whatever comes off the wire is checked here, once. */
import { Packr } from "msgpackr";
import * as z from "zod";
import { TO_FIRST_MISTAKE } from "../../first-mistake.ts";
import { CallError } from "../../protocol/errors.ts";
import type { Address } from "../../protocol/ids.ts";
import { CALLS, type Call, type Message } from "../../protocol/messages.ts";

/** Plain MessagePack, with none of msgpackr's extensions, so that any language can read it. */
const packr = new Packr({
  useRecords: false,
  variableMapSize: true,
  skipValues: [undefined],
  encodeUndefinedAsNil: true,
  int64AsType: "number",
  structuredClone: false,
  // A command's environment may have a variable of that name.
  useToJSON: false,
} as ConstructorParameters<typeof Packr>[0]);

export const pack = (value: unknown): Buffer => packr.pack(value);

/** For what we wrote ourselves. It renames a key `__proto__`, so users' names must not be keys. */
export const unpack = (bytes: Uint8Array): unknown => packr.unpack(bytes);

export function unpackIfPossible(bytes: Uint8Array): unknown {
  try {
    return packr.unpack(bytes);
  } catch {
    return undefined;
  }
}

const Envelope = z.object({
  kind: z.enum(["request", "reply"]).optional(),
  n: z.int().nonnegative(),
  life: z.int().nonnegative().optional(),
  /** The clock of a host of ours, so that no effect is stamped earlier than its cause. */
  t: z.number().optional(),
  /** When it should have been sent. Only our hosts say so, and only to each other, so it marks their messages. */
  hostDue: z.number().optional(),
  epoch: z.int().optional(),
  body: z.unknown().optional(),
  error: CallError.optional(),
});

/** What the subject says of a message. */
export interface Route {
  readonly to: Address;
  readonly from: Address;
  readonly call: string;
}

export type Decoded =
  | {
      readonly message: Message;
      readonly sentMs: number | undefined;
      readonly dueMs: number | undefined;
      readonly reason?: undefined;
    }
  /** `request` is there unless the message said that it was a reply, which nothing may answer. */
  | { readonly reason: string; readonly request: { life: number; n: number } | undefined };

export function encode(message: Message, nowMs: number | undefined, hostDue?: number): Uint8Array {
  const { kind, n, life, body } = message;
  if (kind === "request") return pack({ n, life, t: nowMs, hostDue, body });
  return pack({ kind, n, life, t: nowMs, hostDue, epoch: message.epoch, body, error: message.error });
}

const UNNUMBERED = { life: 1, n: 0 };
const LONGEST_REASON = 500;

function describe(error: z.ZodError, root: string[]): string {
  return error.issues
    .slice(0, 3)
    .map(({ path, message }) => `${[...root, ...path].join(".") || "the message"}: ${message}`)
    .join("; ")
    .slice(0, LONGEST_REASON);
}

export function decode({ to, from, call }: Route, bytes: Uint8Array): Decoded {
  const value = unpackIfPossible(bytes);
  if (value === undefined) return { reason: "the payload is not one MessagePack value", request: UNNUMBERED };
  const envelope = Envelope.safeParse(value);
  if (!envelope.success) return { reason: describe(envelope.error, []), request: UNNUMBERED };
  const { kind = "request", n, life = 1, t: sentMs, hostDue: dueMs, epoch, error } = envelope.data;
  const request = kind === "request" ? { life, n } : undefined;
  if (!Object.hasOwn(CALLS, call)) return { reason: "there is no such call", request };
  if (kind === "reply" && error) {
    return {
      sentMs,
      dueMs,
      message: { kind, to, from, call: call as Call, life, n, epoch, body: undefined, error },
    };
  }
  const parsed = CALLS[call as Call][kind].safeParse(envelope.data.body, TO_FIRST_MISTAKE);
  if (!parsed.success) return { reason: describe(parsed.error, ["body"]), request };
  const body = parsed.data;
  const message =
    kind === "request"
      ? { kind, to, from, call, life, n, body }
      : { kind, to, from, call, life, n, epoch, body, error };
  return { sentMs, dueMs, message: message as Message };
}
