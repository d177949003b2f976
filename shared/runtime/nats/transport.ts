/** The protocol's messages over NATS, for any number of addresses on one connection. */
import type { Msg, NatsConnection, Subscription } from "nats";
import type { Address } from "../../protocol/ids.ts";
import type { Message, Reply } from "../../protocol/messages.ts";
import { CallRate } from "./call-rate.ts";
import { type Decoded, encode, type Route } from "./codec.ts";
import { Assembler, publishInParts } from "./parts.ts";
import type { Subjects } from "./subjects.ts";

export interface Receiver {
  receive(message: Message, sentMs: number | undefined, dueMs: number | undefined): void;
  /** Calling `answer` tells the sender why. A standby RM, say, keeps silent. */
  refuse(route: Route, reason: string, answer: () => void): void;
}

const MOST_INBOXES = 10_000;
/** Each costs kilobytes, here and in the server. Past this many, a host hears all calls and picks out its own. */
export const MOST_SUBSCRIPTIONS = 1000;

export class Transport {
  readonly #connection: NatsConnection;
  readonly #subjects: Subjects;
  /** Where callers that use `request()` want their latest replies, by caller and request number. */
  readonly #inboxes = new Map<string, string>();
  readonly #receivers = new Map<Address, Receiver>();
  readonly #subscriptions = new Map<Address, Subscription>();
  readonly #assembler = new Assembler();
  readonly #callRate = new CallRate();
  #catchAll: Subscription | undefined;

  constructor(connection: NatsConnection, subjects: Subjects) {
    this.#connection = connection;
    this.#subjects = subjects;
  }

  receiverOf(address: Address): Receiver | undefined {
    return this.#receivers.get(address);
  }

  /** An address has one receiver at a time. */
  listen(address: Address, receiver: Receiver): void {
    this.#receivers.set(address, receiver);
    if (this.#subscriptions.has(address)) return;
    if (this.#subscriptions.size < MOST_SUBSCRIPTIONS && !this.#catchAll) {
      this.#subscriptions.set(address, this.#subscribe(address));
    } else this.#catchAll ??= this.#subscribe("*");
  }

  stopListening(address: Address): void {
    this.#receivers.delete(address);
    this.#subscriptions.get(address)?.unsubscribe();
    this.#subscriptions.delete(address);
  }

  send(message: Message, nowMs: number | undefined, dueMs?: number): void {
    const inbox =
      message.kind === "reply" && this.#inboxes.size > 0 && this.#inboxes.get(`${message.to} ${message.n}`);
    const subject = inbox || this.#subjects.call(message.to, message.from, message.call);
    publishInParts(this.#connection, subject, encode(message, nowMs, dueMs));
  }

  #subscribe(heard: Address): Subscription {
    return this.#connection.subscribe(this.#subjects.call(heard, "*", "*"), {
      callback: (error, packet) => {
        if (error) return;
        const [, , to = "", from = "", call = ""] = packet.subject.split(".");
        const receiver = heard === "*" && this.#subscriptions.has(to) ? undefined : this.#receivers.get(to);
        if (receiver) this.#assemble({ to, from, call }, packet, receiver);
      },
    });
  }

  #assemble(route: Route, packet: Msg, receiver: Receiver): void {
    let bytes: Uint8Array | undefined;
    try {
      bytes = this.#assembler.take(packet);
    } catch (problem) {
      const refusal = { reason: (problem as Error).message, request: { life: 1, n: 0 } };
      this.#accept(route, packet, refusal, receiver);
    }
    const decoded = bytes && this.#callRate.admit(route, bytes);
    if (decoded) this.#accept(route, packet, decoded, receiver);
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
