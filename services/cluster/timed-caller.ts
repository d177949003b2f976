import type { Address } from "../../shared/protocol/ids.ts";
import type { Call, Message, RequestBody } from "../../shared/protocol/messages.ts";
import type { Context } from "../../shared/runtime/actor.ts";
import { type Answer, Caller } from "../../shared/runtime/rpc.ts";

/** A caller for an actor that has no beats. It runs a timer only while a call is unanswered. */
export class TimedCaller {
  readonly #context: Context;
  readonly #caller: Caller;
  readonly #retryMs: number;
  readonly #latest = new Map<string, number>();
  #retrying = false;

  constructor(context: Context, retryMs: number) {
    this.#context = context;
    this.#caller = new Caller(context);
    this.#retryMs = retryMs;
  }

  call<C extends Call>(
    to: Address,
    call: C,
    body: RequestBody<C>,
    answered?: (answer: Answer<C>) => void,
  ): void {
    this.#caller.call(to, call, body, answered ?? (() => {}));
    this.#retryLater();
  }

  /** A call that sets something. It replaces the last for that setting, whose retry could otherwise undo it. */
  set<C extends Call>(
    setting: string,
    to: Address,
    call: C,
    body: RequestBody<C>,
    answered = () => {},
  ): void {
    this.#caller.abandon(this.#latest.get(setting) ?? 0);
    this.#latest.set(setting, this.#caller.call(to, call, body, answered));
    this.#retryLater();
  }

  receive(message: Message): void {
    if (message.kind === "reply") this.#caller.receive(message);
  }

  #retryLater(): void {
    if (this.#retrying || this.#caller.idle) return;
    this.#retrying = true;
    this.#context.after(this.#retryMs, () => {
      this.#retrying = false;
      this.#caller.retry(this.#retryMs);
      this.#retryLater();
    });
  }
}
