/** Checkpoints and NM state, as the last message of a JetStream subject each. */
import { createHash } from "node:crypto";
import pLimit from "p-limit";
import type { WriteOutcome } from "../actor.ts";
import { pack, unpack } from "./codec.ts";
import type { Stream } from "./streams.ts";
import { Sweeper } from "./sweeper.ts";

interface Versioned {
  version: number;
  value: unknown;
}

interface Write {
  /** What it will store, until it begins. */
  next: { version: number; data: Uint8Array } | undefined;
  readonly outcome: Promise<WriteOutcome>;
}

/** Where a key's value stands in the stream. */
interface Latest {
  readonly sequence: number;
  readonly version: number;
}

const MOST_REMEMBERED = 20_000;
/** Thousands of tasks can save together. All at once, their requests would outlive collections, and time out. */
const MOST_AT_ONCE = 128;

const UNWRITTEN: Latest = { sequence: 0, version: -Infinity };

/** A name is any text, and so cannot stand in a subject. */
const keyOf = (owner: string, name: string) =>
  `${owner}.${createHash("sha256").update(name).digest("base64url").slice(0, 22)}`;

export class NatsStore {
  readonly #values: Stream;
  readonly #sweeper: Sweeper;
  readonly #inTurn = pLimit(MOST_AT_ONCE);
  /** The latest write to each key, while it lasts. One writer's puts land in the order it made them. */
  readonly #writes = new Map<string, Write>();
  /** Spares reading a value before a write. If another has written meanwhile, the stream refuses that write. */
  readonly #written = new Map<string, Latest>();

  constructor(values: Stream) {
    this.#values = values;
    this.#sweeper = new Sweeper(values);
  }

  async get(owner: string, name: string): Promise<{ value: unknown } | undefined> {
    try {
      const stored = await this.#inTurn(() => this.#values.get(keyOf(owner, name)));
      return { value: stored && (unpack(stored.data) as Versioned).value };
    } catch {
      return undefined;
    }
  }

  put(owner: string, name: string, version: number, value: unknown): Promise<WriteOutcome> {
    const key = keyOf(owner, name);
    const next = { version, data: pack({ version, value }) };
    const latest = this.#writes.get(key);
    // A value that is overtaken while it waits need never be written.
    if (latest?.next && latest.next.version <= version) {
      latest.next = next;
      return latest.outcome;
    }
    const carryOut = async () => {
      const { version, data } = write.next ?? next;
      write.next = undefined;
      const outcome = await this.#write(key, version, data);
      if (this.#writes.get(key) === write) this.#writes.delete(key);
      return outcome;
    };
    const write: Write = {
      next,
      outcome: Promise.resolve(latest?.outcome).then(() => this.#inTurn(carryOut)),
    };
    this.#writes.set(key, write);
    return write.outcome;
  }

  drop(owner: string): Promise<void> {
    return this.#sweeper.drop(owner);
  }

  async #write(key: string, version: number, data: Uint8Array): Promise<WriteOutcome> {
    const known = this.#written.get(key) ?? UNWRITTEN;
    try {
      let latest = known.version <= version ? known : await this.#latest(key);
      while (latest.version <= version) {
        const sequence = await this.#values.append(key, data, latest.sequence);
        if (sequence) {
          this.#remember(key, { sequence, version });
          return "stored";
        }
        latest = await this.#latest(key);
      }
      return "fenced";
    } catch {
      return "unknown";
    }
  }

  #remember(key: string, latest: Latest): void {
    if (this.#written.size >= MOST_REMEMBERED) this.#written.clear();
    this.#written.set(key, latest);
  }

  async #latest(key: string): Promise<Latest> {
    const stored = await this.#values.get(key);
    if (!stored) return UNWRITTEN;
    return { sequence: stored.seq, version: (unpack(stored.data) as Versioned).version };
  }
}
