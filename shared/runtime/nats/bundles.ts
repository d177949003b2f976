/**
 * A busy host sends a turn's messages for one lane of actors as one NATS message. Only our own hosts can reach
 * these subjects, as with the spool, so what arrives on them is not checked against a schema.
 */
import { type Address, roleOf } from "../../protocol/ids.ts";
import type { Message } from "../../protocol/messages.ts";
import { fromTape, toTape } from "../tape/layout.ts";
import { messagesLayout } from "../tape/messages.ts";
import type { Tape } from "../tape/tape.ts";
import { pack, unpackIfPossible } from "./codec.ts";
import type { NatsConnection } from "./connect.ts";
import { largestPartBytes } from "./parts.ts";
import { PerSecond } from "./per-second.ts";
import type { Subjects } from "./subjects.ts";
import type { Transport } from "./transport.ts";

/** Unless their host is busy, fewer messages than this go one by one, on subjects that anyone can watch. */
export const SMALLEST_BUNDLE = 8;
/** A host that sends this many messages within a second is busy for the next two. */
export const BUSY_MESSAGES = 500;
const BUSY_WALL_MS = 2000;
const LARGEST_BUNDLE = 500;

/** The latest time at which any of the messages was sent, and the earliest at which any was due. */
interface Bundle {
  sentMs: number;
  dueMs: number;
  readonly messages: Message[];
}

const packBundle = (bundle: Bundle) =>
  pack({ ...bundle, messages: toTape(messagesLayout(), bundle.messages) });

/** Undefined for bytes that no host of ours wrote. */
function unpackBundle(bytes: Uint8Array): Bundle | undefined {
  const packed = unpackIfPossible(bytes) as (Omit<Bundle, "messages"> & { messages?: Tape }) | undefined;
  return packed?.messages?.words && { ...packed, messages: fromTape(messagesLayout(), packed.messages) };
}

/** Each lane of a role is heard by every host that has an actor in it, so that no sender needs a map of hosts. */
export function laneOf(address: Address, lanes: number): number {
  let sum = 0;
  for (let index = 0; lanes > 1 && index < address.length; index++) sum += address.charCodeAt(index);
  return sum % lanes;
}

interface BundlesOptions {
  readonly lanes: number;
  /** A bundle could not be read. */
  failed(error: unknown): void;
}

export class Bundles {
  readonly #failed: BundlesOptions["failed"];
  readonly #connection: NatsConnection;
  readonly #transport: Transport;
  readonly #subjects: Record<"rm" | "nm" | "am", string[]>;
  readonly #filling = new Map<string, Bundle>();
  readonly #heard = new Set<string>();
  readonly #sent = new PerSecond();
  #busyUntilWallMs = 0;

  constructor(
    connection: NatsConnection,
    subjects: Subjects,
    transport: Transport,
    { lanes, failed }: BundlesOptions,
  ) {
    this.#failed = failed;
    this.#connection = connection;
    this.#transport = transport;
    const of = (role: string, length: number) =>
      Array.from({ length }, (_, lane) => subjects.internal("bundle", role, String(lane)));
    this.#subjects = { rm: of("rm", 1), nm: of("nm", lanes), am: of("am", lanes) };
  }

  /** From now on, what is bundled for the address reaches its receiver in the transport too. */
  listen(address: Address): void {
    const subject = this.#subjectOf(address);
    if (subject && !this.#heard.has(subject)) this.#subscribe(subject);
  }

  /** For a receiver that is in a host of ours. The message leaves once the running code has sent its last. */
  send(message: Message, sentMs: number, dueMs: number): void {
    const subject = roleOf(message.from) !== "client" && this.#subjectOf(message.to);
    if (subject) this.#add(subject, message, sentMs, dueMs);
    else this.#transport.send(message, sentMs, dueMs);
  }

  #subjectOf(address: Address): string | undefined {
    const role = roleOf(address);
    if (role === "client") return undefined;
    const lanes = this.#subjects[role];
    return lanes[laneOf(address, lanes.length)];
  }

  #add(subject: string, message: Message, sentMs: number, dueMs: number): void {
    let bundle = this.#filling.get(subject);
    if (!bundle) {
      bundle = { sentMs, dueMs, messages: [] };
      this.#filling.set(subject, bundle);
      queueMicrotask(() => this.#publish(subject));
    }
    bundle.sentMs = sentMs;
    bundle.dueMs = Math.min(bundle.dueMs, dueMs);
    if (bundle.messages.push(message) === LARGEST_BUNDLE) this.#publish(subject);
  }

  #publish(subject: string): void {
    const bundle = this.#filling.get(subject);
    this.#filling.delete(subject);
    if (!bundle || this.#connection.isClosed()) return;
    const { length } = bundle.messages;
    const bytes = (this.#isBusyWith(length) || length >= SMALLEST_BUNDLE) && packBundle(bundle);
    if (bytes && bytes.length <= largestPartBytes(this.#connection)) this.#connection.publish(subject, bytes);
    else for (const message of bundle.messages) this.#transport.send(message, bundle.sentMs, bundle.dueMs);
  }

  #isBusyWith(messages: number): boolean {
    const wallMs = performance.now();
    if (this.#sent.add("messages", messages) >= BUSY_MESSAGES) this.#busyUntilWallMs = wallMs + BUSY_WALL_MS;
    return wallMs < this.#busyUntilWallMs;
  }

  #subscribe(subject: string): void {
    this.#heard.add(subject);
    this.#connection.subscribe(subject, {
      callback: (error, packet) => {
        try {
          if (!error) this.#deliver(unpackBundle(packet.data));
        } catch (problem) {
          this.#failed(problem);
        }
      },
    });
  }

  #deliver(bundle: Bundle | undefined): void {
    if (!bundle) return;
    for (const message of bundle.messages) {
      this.#transport.receiverOf(message.to)?.receive(message, bundle.sentMs, bundle.dueMs);
    }
  }
}
