/** Calls as promises, for code that is not an actor: the REST API and the Hadoop gateway. */
import type { Address } from "../../protocol/ids.ts";
import type { Call, Message, Request, RequestBody } from "../../protocol/messages.ts";
import type { Answer } from "../rpc.ts";
import type { NatsConnection } from "./connect.ts";
import type { Subjects } from "./subjects.ts";
import { Transport } from "./transport.ts";

const RETRY_WALL_MS = 250;

interface Waiting {
  readonly request: Request;
  settle(outcome: Message | Error): void;
}

export class NatsClient {
  readonly #transport: Transport;
  /** Later than that of any earlier process with the same addresses. */
  readonly #life = Date.now();
  readonly #callers = new Map<Address, Map<number, Waiting>>();
  #lastNumber = 0;
  #epoch = -1;
  #closed = false;

  constructor(connection: NatsConnection, subjects: Subjects) {
    this.#transport = new Transport(connection, subjects);
  }

  /** Calls in the name of `from`, again and again until it is answered. Rejects only if aborted or closed. */
  call<C extends Call>(
    from: Address,
    to: Address,
    call: C,
    body: RequestBody<C>,
    signal?: AbortSignal,
  ): Promise<Answer<C>> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.#closed) throw new Error("the cluster has stopped");
      const request: Request<C> = {
        kind: "request",
        to,
        from,
        call,
        life: this.#life,
        n: ++this.#lastNumber,
        body,
      };
      const waiting = this.#waitingOf(from);
      const send = () => this.#transport.send(request, undefined);
      const retries = setInterval(send, RETRY_WALL_MS);
      const abort = () => settle(new Error(`${to} did not answer ${call}`, { cause: signal?.reason }));
      const settle = (outcome: Message | Error) => {
        clearInterval(retries);
        signal?.removeEventListener("abort", abort);
        waiting.delete(request.n);
        if (waiting.size === 0) {
          this.#transport.stopListening(from);
          this.#callers.delete(from);
        }
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome as Answer<C>);
      };
      signal?.addEventListener("abort", abort);
      waiting.set(request.n, { request, settle });
      send();
    });
  }

  close(): void {
    this.#closed = true;
    for (const waiting of this.#callers.values()) {
      for (const { settle } of waiting.values()) settle(new Error("the cluster has stopped"));
    }
  }

  #waitingOf(address: Address): Map<number, Waiting> {
    const known = this.#callers.get(address);
    if (known) return known;
    const waiting = new Map<number, Waiting>();
    const receive = (reply: Message) => {
      const call = waiting.get(reply.n);
      if (reply.kind !== "reply" || reply.life !== this.#life || reply.call !== call?.request.call) return;
      if (!reply.from.startsWith(call.request.to) || (reply.epoch ?? this.#epoch) < this.#epoch) return;
      this.#epoch = reply.epoch ?? this.#epoch;
      call.settle(reply);
    };
    this.#transport.listen(address, { receive, refuse() {} });
    this.#callers.set(address, waiting);
    return waiting;
  }
}
