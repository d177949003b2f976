/** Request and reply over a network that loses, repeats and reorders. */
import type { CallError } from "../protocol/errors.ts";
import type { Address } from "../protocol/ids.ts";
import type { Call, Reply, ReplyBody, Request, RequestBody } from "../protocol/messages.ts";
import type { Context } from "./actor.ts";

export type Answer<C extends Call> = { readonly epoch: number | undefined } & (
  | { readonly body: ReplyBody<C>; readonly error: undefined }
  | { readonly body: undefined; readonly error: CallError }
);

interface Outstanding {
  request: Request;
  readonly answered: (answer: never) => void;
  sentMs: number;
}

const SHORTEST_RETRY_WALL_MS = 250;

/** The calling end. It sets no timers: its owner calls `retry` on each beat. */
export class Caller {
  /** The highest RM epoch seen. */
  epoch = -1;
  readonly #context: Context;
  /** Most calls are the only one under way, and need no map. */
  #oldest: Outstanding | undefined;
  #others: Map<number, Outstanding> | undefined;
  #lastNumber = 0;

  constructor(context: Context) {
    this.#context = context;
  }

  get idle(): boolean {
    return !this.#oldest && !this.#others;
  }

  /** Returns the request's number, with which it can be abandoned. */
  call<C extends Call>(
    to: Address,
    call: C,
    body: RequestBody<C>,
    answered: (answer: Answer<C>) => void,
  ): number {
    const { address: from, life } = this.#context;
    const request: Request<C> = { kind: "request", to, from, call, life, n: ++this.#lastNumber, body };
    const outstanding = { request, answered, sentMs: this.#context.now() };
    if (this.idle) this.#oldest = outstanding;
    else this.#others = (this.#others ?? new Map()).set(request.n, outstanding);
    this.#context.send(request);
    return request.n;
  }

  abandon(n: number): void {
    if (this.#oldest?.request.n === n) this.#oldest = undefined;
    else if (this.#others?.delete(n) && this.#others.size === 0) this.#others = undefined;
  }

  /** Retries will carry this body. It may only ask for less, since either can be the one that is answered. */
  amend(n: number, body: Request["body"]): void {
    const outstanding = this.#outstanding(n);
    if (outstanding) outstanding.request = { ...outstanding.request, body };
  }

  #outstanding(n: number): Outstanding | undefined {
    return this.#oldest?.request.n === n ? this.#oldest : this.#others?.get(n);
  }

  /** Sends again each request that has waited this long. */
  retry(afterMs: number): void {
    if (this.idle) return;
    const now = this.#context.now();
    const dueIfSentBy = now - Math.max(afterMs, SHORTEST_RETRY_WALL_MS * this.#context.speed);
    for (const outstanding of [this.#oldest, ...(this.#others?.values() ?? [])]) {
      if (!outstanding || outstanding.sentMs > dueIfSentBy) continue;
      outstanding.sentMs = now;
      this.#context.send(outstanding.request);
    }
  }

  receive(reply: Reply): void {
    const outstanding = this.#outstanding(reply.n);
    if (!outstanding || reply.life !== this.#context.life || reply.call !== outstanding.request.call) return;
    if (!reply.from.startsWith(outstanding.request.to)) return;
    if (reply.epoch !== undefined) {
      if (reply.epoch < this.epoch) return;
      if (reply.epoch !== this.epoch) this.#context.emit({ type: "synced", epoch: reply.epoch });
      this.epoch = reply.epoch;
    }
    this.abandon(reply.n);
    outstanding.answered(reply as never);
  }
}

export function replyTo<C extends Call>(
  request: Request<C>,
  from: Address,
  epoch: number | undefined,
  body: ReplyBody<C> | undefined,
  error?: CallError,
): Reply<C> {
  const { from: to, call, life, n } = request;
  return { kind: "reply", to, from, call, life, n, epoch, body, error };
}
