/** A JetStream stream as a reliable, ordered feed: from each writer, every value once, through any outage. */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { within } from "../within.ts";
import { pack, unpack, unpackIfPossible } from "./codec.ts";
import { split } from "./parts.ts";
import type { Stream } from "./streams.ts";

const Piece = z.object({
  writer: z.string(),
  /** Counts a writer's pieces, so that a reader can tell a retry. */
  n: z.int(),
  /** Whether the value goes on in the next piece. */
  more: z.boolean(),
  bytes: z.custom<Uint8Array>((value) => value instanceof Uint8Array),
});
type Piece = z.infer<typeof Piece>;

const PAGE = 64;
const RETRY_WALL_MS = 100;
/** For the nudges that an outage loses. */
const POLL_WALL_MS = 500;

const nudgeSubject = (stream: Stream) => `${stream.subject}-nudge`;

export class FeedWriter<Value> {
  readonly #stream: Stream;
  readonly #id = randomUUID();
  #pieces = 0;
  #last: Promise<void> = Promise.resolve();

  constructor(stream: Stream) {
    this.#stream = stream;
  }

  /** Resolves once the value is stored, or the connection has been closed. */
  append(value: Value): Promise<void> {
    const parts = split(this.#stream.connection, pack(value));
    parts.forEach((bytes, index) => {
      const piece: Piece = { writer: this.#id, n: ++this.#pieces, more: index + 1 < parts.length, bytes };
      this.#last = this.#last.then(() => this.#store(pack(piece)));
    });
    return this.#last;
  }

  async #store(data: Uint8Array): Promise<void> {
    const { connection } = this.#stream;
    while (!connection.isClosed()) {
      try {
        await this.#stream.append("piece", data);
        connection.publish(nudgeSubject(this.#stream));
        return;
      } catch {
        await sleep(RETRY_WALL_MS);
      }
    }
  }
}

export class FeedReader<Value> {
  /** The sequence of the last piece that was read. */
  position: number;
  readonly #stream: Stream;
  readonly #writers = new Map<string, { n: number; parts: Uint8Array[] }>();

  constructor(stream: Stream, after: number) {
    this.#stream = stream;
    this.position = after;
  }

  /** Hands over each value as it comes, until the connection is closed. Rejects only if `take` throws. */
  async follow(take: (value: Value) => void, caughtUp?: () => void): Promise<void> {
    const { connection } = this.#stream;
    let wake = () => {};
    connection.subscribe(nudgeSubject(this.#stream), { callback: () => wake() });
    while (!connection.isClosed()) {
      const nudged = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const page = await this.#stream.after(this.position, PAGE).catch(() => []);
      for (const { seq, data } of page) {
        this.position = seq;
        // What no writer of ours wrote is passed over.
        const piece = Piece.safeParse(unpackIfPossible(data)).data;
        const whole = piece && this.#assemble(piece);
        if (whole) take(unpack(whole) as Value);
      }
      caughtUp?.();
      if (page.length < PAGE) await within(POLL_WALL_MS, nudged);
    }
  }

  #assemble({ writer, n, more, bytes }: Piece): Uint8Array | undefined {
    const known = this.#writers.get(writer) ?? { n: 0, parts: [] };
    if (n <= known.n) return undefined;
    const parts = [...known.parts, bytes];
    this.#writers.set(writer, { n, parts: more ? parts : [] });
    return more ? undefined : Buffer.concat(parts);
  }
}
