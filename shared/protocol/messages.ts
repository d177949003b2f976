/** Every call, and the envelopes that carry them. */
import type * as z from "zod";
import { amToRm } from "./calls/am-to-rm.ts";
import { clientToRm } from "./calls/client-to-rm.ts";
import { nmToRm } from "./calls/nm-to-rm.ts";
import { amToNm, clientToNm } from "./calls/to-nm.ts";
import type { CallError } from "./errors.ts";
import type { Address } from "./ids.ts";

export const CALLS = { ...amToRm, ...nmToRm, ...clientToRm, ...amToNm, ...clientToNm };

export type Call = keyof typeof CALLS;
export type RequestBody<C extends Call> = z.infer<(typeof CALLS)[C]["request"]>;
export type ReplyBody<C extends Call> = z.infer<(typeof CALLS)[C]["reply"]>;

/** `to`, `from` and `call` travel in the subject, so that NATS can vouch for them. */
interface Envelope<C extends Call> {
  readonly to: Address;
  readonly from: Address;
  readonly call: C;
  /** Rises each time that the caller's process starts. */
  readonly life: number;
  /** Rises with each new request in one life. A retry keeps it, and gets the same reply. */
  readonly n: number;
}

export interface Request<C extends Call = Call> extends Envelope<C> {
  readonly kind: "request";
  readonly body: RequestBody<C>;
}

/** Echoes its request's `call`, `life` and `n`, and has either a body or an error. */
export interface Reply<C extends Call = Call> extends Envelope<C> {
  readonly kind: "reply";
  /** The epoch of the RM that answered. Nobody obeys one lower than the highest they have seen. */
  readonly epoch: number | undefined;
  readonly body: ReplyBody<C> | undefined;
  readonly error: CallError | undefined;
}

export type Message = Request | Reply;

/** YARN's response ids wrap at 31 bits. */
export const nextResponseId = (id: number): number => (id + 1) & 0x7fffffff;
