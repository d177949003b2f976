/** The protocol's messages over NATS, for any number of addresses on one connection. */
import type { Msg, NatsConnection } from "nats";
import type { Address } from "../../protocol/ids.ts";
import type { Message, Reply } from "../../protocol/messages.ts";
import { type Decoded, decode, encode, type Route } from "./codec.ts";
import { Assembler, publishInParts } from "./parts.ts";
import type { Subjects } from "./subjects.ts";

export interface Receiver {
  receive(message: Message, sentMs: number | undefined, dueMs: number | undefined): void;
  /** Calling `answer` tells the sender why. A standby RM, say, keeps silent. */
  refuse(route: Route, reason: string, answer: () => void): void;
}

const MOST_INBOXES = 10_000;

export class Transport {
  readonly #connection: NatsConnection;
  readonly #subjects: Subjects;
  /** Where callers that use `request()` want their latest replies, by caller and request number. */
  readonly #inboxes = new Map<string, string>();

  constructor(connection: NatsConnection, subjects: Subjects) {
    this.#connection = connection;
    this.#subjects = subjects;
  }

  /** Returns a function that stops listening. */
  listen(address: Address, receiver: Receiver): () => void {
    let assembler: Assembler | undefined;
    const subscription = this.#connection.subscribe(this.#subjects.call(address, "*", "*"), {
      callback: (error, packet) => {
        if (error) return;
        const [, , , from = "", call = ""] = packet.subject.split(".");
        const route = { to: address, from, call };
        let bytes: Uint8Array | undefined = packet.data;
        try {
          assembler ??= packet.headers && new Assembler();
          if (assembler) bytes = assembler.take(packet);
        } catch (problem) {
          const refusal = { reason: (problem as Error).message, request: { life: 1, n: 0 } };
          return this.#accept(route, packet, refusal, receiver);
        }
        if (bytes) this.#accept(route, packet, decode(route, bytes), receiver);
      },
    });
    return () => subscription.unsubscribe();
  }

  send(message: Message, nowMs: number | undefined, dueMs = nowMs): void {
    const inbox =
      message.kind === "reply" && this.#inboxes.size > 0 && this.#inboxes.get(`${message.to} ${message.n}`);
    const subject = inbox || this.#subjects.call(message.to, message.from, message.call);
    publishInParts(this.#connection, subject, encode(message, nowMs, dueMs));
  }

  #accept(route: Route, packet: Msg, decoded: Decoded, receiver: Receiver): void {
    // A reply goes only under the caller's own prefix, or we could be made to speak to anyone in its place.
    if (packet.reply && !packet.reply.startsWith(`${this.#subjects.inbox(route.from)}.`)) {
      receiver.refuse(route, `the reply subject is not under ${this.#subjects.inbox(route.from)}`, () => {});
    } else if (decoded.reason === undefined) {
      if (packet.reply) this.#remember(`${route.from} ${decoded.message.n}`, packet.reply);
      receiver.receive(decoded.message, decoded.sentMs, decoded.dueMs);
    } else {
      const { reason, request } = decoded;
      const subject = packet.reply || this.#subjects.call(route.from, route.to, route.call);
      receiver.refuse(route, reason, () => {
        if (!request) return;
        const error = { name: "MalformedMessageException", message: reason };
        publishInParts(
          this.#connection,
          subject,
          encode({ kind: "reply", ...request, error } as Reply, undefined),
        );
      });
    }
  }

  #remember(key: string, inbox: string): void {
    this.#inboxes.delete(key);
    this.#inboxes.set(key, inbox);
    for (const oldest of this.#inboxes.keys()) {
      if (this.#inboxes.size <= MOST_INBOXES) break;
      this.#inboxes.delete(oldest);
    }
  }
}
