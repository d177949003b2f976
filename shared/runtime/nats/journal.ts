/** The RMs' journal as one JetStream stream. Each batch names the sequence it follows, which fences. */
import { createHash } from "node:crypto";
import type { JournalEntry, WriteOutcome } from "../actor.ts";
import { pack, unpack } from "./codec.ts";
import { split } from "./parts.ts";
import type { Stored, Stream } from "./streams.ts";

/** A batch too large for one message is stored in parts beside the journal, and its entry points there. */
type Entry = { batch: unknown; blob?: undefined } | { blob: string; parts: number };

const PAGE = 256;

export class NatsJournal {
  readonly #journal: Stream;
  readonly #values: Stream;
  readonly #blobs = new Map<number, string>();

  constructor(journal: Stream, values: Stream) {
    this.#journal = journal;
    this.#values = values;
  }

  async read(after: number): Promise<JournalEntry[] | undefined> {
    const entries: JournalEntry[] = [];
    try {
      for (;;) {
        const page = await this.#journal.after(entries.at(-1)?.sequence ?? after, PAGE);
        for (const stored of page) entries.push({ sequence: stored.seq, batch: await this.#open(stored) });
        if (page.length < PAGE) return entries;
      }
    } catch {
      return undefined;
    }
  }

  async append(expectedLast: number, batch: unknown): Promise<WriteOutcome> {
    try {
      const entry = await this.#seal(expectedLast + 1, batch);
      if (await this.#journal.append("batch", entry, expectedLast)) return "stored";
      // This may be the retry of a write whose answer was lost.
      const there = await this.#journal.get(expectedLast + 1);
      return there && Buffer.compare(there.data, entry) === 0 ? "stored" : "fenced";
    } catch {
      return "unknown";
    }
  }

  async trim(before: number): Promise<void> {
    try {
      await this.#journal.purge(before);
      for (const [sequence, blob] of this.#blobs) {
        if (sequence >= before) continue;
        await this.#values.purge(`${blob}.*`);
        this.#blobs.delete(sequence);
      }
    } catch {
      // The next trim covers this one.
    }
  }

  async #seal(sequence: number, batch: unknown): Promise<Uint8Array> {
    const whole = pack({ batch });
    const parts = split(this.#journal.connection, whole);
    if (parts.length === 1) return whole;
    const blob = `blob-${sequence}-${createHash("sha256").update(whole).digest("hex")}`;
    this.#blobs.set(sequence, blob);
    for (const [index, part] of parts.entries()) await this.#values.append(`${blob}.${index}`, part);
    return pack({ blob, parts: parts.length });
  }

  async #open({ seq, data }: Stored): Promise<unknown> {
    const entry = unpack(data) as Entry;
    if (entry.blob === undefined) return entry.batch;
    this.#blobs.set(seq, entry.blob);
    const parts: Uint8Array[] = [];
    for (let index = 0; index < entry.parts; index++) {
      const part = await this.#values.get(`${entry.blob}.${index}`);
      if (!part) throw new Error(`entry ${seq} was trimmed while it was being read`);
      parts.push(part.data);
    }
    return this.#open({ seq, data: Buffer.concat(parts) });
  }
}
