/** Checkpoints and NM state, as the last message of a JetStream subject each. */
import { createHash } from "node:crypto";
import type { WriteOutcome } from "../actor.ts";
import { pack, unpack } from "./codec.ts";
import type { Stream } from "./streams.ts";

interface Versioned {
  version: number;
  value: unknown;
}

interface Write {
  /** What it will store, until it begins. */
  next: { version: number; data: Uint8Array } | undefined;
  readonly outcome: Promise<WriteOutcome>;
}

/** A name is any text, and so cannot stand in a subject. */
const keyOf = (owner: string, name: string) =>
  `${owner}.${createHash("sha256").update(name).digest("base64url").slice(0, 22)}`;

export class NatsStore {
  readonly #values: Stream;
  /** The latest write to each key, while it lasts. One writer's puts land in the order it made them. */
  readonly #writes = new Map<string, Write>();

  constructor(values: Stream) {
    this.#values = values;
  }

  async get(owner: string, name: string): Promise<{ value: unknown } | undefined> {
    try {
      const stored = await this.#values.get(keyOf(owner, name));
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
    const write: Write = {
      next,
      outcome: Promise.resolve(latest?.outcome).then(async () => {
        const { version, data } = write.next ?? next;
        write.next = undefined;
        const outcome = await this.#write(key, version, data);
        if (this.#writes.get(key) === write) this.#writes.delete(key);
        return outcome;
      }),
    };
    this.#writes.set(key, write);
    return write.outcome;
  }

  async drop(owner: string): Promise<void> {
    // Values that stay behind cost only disk.
    await this.#values.purge(`${owner}.*`).catch(() => {});
  }

  async #write(key: string, version: number, data: Uint8Array): Promise<WriteOutcome> {
    try {
      for (;;) {
        const stored = await this.#values.get(key);
        if (stored && (unpack(stored.data) as Versioned).version > version) return "fenced";
        if (await this.#values.append(key, data, stored?.seq ?? 0)) return "stored";
      }
    } catch {
      return "unknown";
    }
  }
}
