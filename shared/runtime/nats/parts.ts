/** A payload past the server's limit travels as a run of parts on its subject, each with a header. */
import { headers, type Msg, type NatsConnection } from "nats";

const HEADER = "Usurp-Part";
const ROOM_FOR_HEADERS = 1024;
export const LARGEST_MESSAGE_BYTES = 64 * 2 ** 20;

export const largestPartBytes = (connection: NatsConnection): number =>
  (connection.info?.max_payload ?? 2 ** 20) - ROOM_FOR_HEADERS;

export function split(connection: NatsConnection, bytes: Uint8Array): Uint8Array[] {
  const size = largestPartBytes(connection);
  if (bytes.length <= size) return [bytes];
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
    bytes.subarray(index * size, (index + 1) * size),
  );
}

export function publishInParts(connection: NatsConnection, subject: string, bytes: Uint8Array): void {
  if (connection.isClosed()) return;
  const parts = split(connection, bytes);
  if (parts.length === 1) {
    connection.publish(subject, bytes);
    return;
  }
  parts.forEach((part, index) => {
    const partHeaders = headers();
    partHeaders.set(HEADER, `${index + 1}/${parts.length}`);
    connection.publish(subject, part, { headers: partHeaders });
  });
}

/** Puts parts together again. A message that lost one is dropped, like any other that the network loses. */
export class Assembler {
  readonly #begun = new Map<string, Uint8Array[]>();
  #heldBytes = 0;

  /** The whole payload, or undefined if more is to come. Throws past the limit. */
  take(message: Msg): Uint8Array | undefined {
    const label = message.headers?.get(HEADER);
    if (!label) return message.data;
    const [index, count] = label.split("/").map(Number);
    const earlier = this.#remove(message.subject);
    const parts = index === 1 ? [] : earlier;
    if (index !== parts.length + 1) return undefined;
    parts.push(Uint8Array.from(message.data));
    const bytes = sizeOf(parts);
    if (bytes > LARGEST_MESSAGE_BYTES) throw new Error("the message is larger than 64 MiB");
    if (index === count) return Buffer.concat(parts);
    this.#begun.set(message.subject, parts);
    this.#heldBytes += bytes;
    for (const oldest of this.#begun.keys()) {
      if (this.#heldBytes <= 2 * LARGEST_MESSAGE_BYTES) break;
      this.#remove(oldest);
    }
    return undefined;
  }

  #remove(subject: string): Uint8Array[] {
    const parts = this.#begun.get(subject) ?? [];
    this.#begun.delete(subject);
    this.#heldBytes -= sizeOf(parts);
    return parts;
  }
}

/** An empty part has a cost too. */
const sizeOf = (parts: Uint8Array[]) => parts.reduce((sum, part) => sum + part.length + ROOM_FOR_HEADERS, 0);
