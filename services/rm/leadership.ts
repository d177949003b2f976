import { type Context, type JournalEntry, patience } from "../../shared/runtime/actor.ts";

/** One entry of the journal. Takeover and lease renewal are batches too, so one fence covers every write. */
interface Batch {
  readonly format: 1;
  readonly rm: string;
  readonly life: number;
  readonly epoch: number;
  /** Keys and values; null deletes. */
  readonly changes: readonly (readonly [string, unknown])[];
}

export interface LeadershipListener {
  elected(): void;
  /** The lease had run out, and this RM has renewed it before anyone else took over. */
  resumed(): void;
  deposed(): void;
}

/** A batch holds about this many records and task groups, which keeps it well under NATS's largest message. */
const BATCH_WEIGHT = 1000;
const SPARE_ENTRIES_BEFORE_COMPACTION = 1000;

/** The RM's durable records, and the lease that makes it the one RM that may change them. */
export class Leadership {
  /** What is stored, with this RM's own writes on their way there. */
  readonly records = new Map<string, unknown>();
  epoch = -1;
  readonly #context: Context;
  readonly #listener: LeadershipListener;
  readonly #weigh: (value: unknown) => number;
  readonly #leaseMs: number;
  #active = false;
  #writing = false;
  #leaseUntilMs = -1;
  #lastSequence = 0;
  #lastWriter: string | undefined;
  #lastNewsMs = 0;
  #compactedAt = 0;
  /** Keys to write, each with whoever waits for it. */
  readonly #dirty = new Map<string, (() => void)[]>();

  constructor(
    context: Context,
    leaseMs: number,
    weigh: (value: unknown) => number,
    listener: LeadershipListener,
  ) {
    this.#context = context;
    this.#leaseMs = patience(context, leaseMs);
    this.#weigh = weigh;
    this.#listener = listener;
  }

  start(): void {
    this.#watch();
    this.#renewRegularly();
  }

  holdsLease(nowMs: number): boolean {
    return nowMs < this.#leaseUntilMs;
  }

  /** `stored` is never called if this RM is deposed first. Null deletes. */
  write(key: string, value: unknown, stored?: () => void): void {
    if (value === null) this.records.delete(key);
    else this.records.set(key, value);
    this.#queue(key, stored);
    this.#flush();
  }

  #queue(key: string, stored: (() => void) | undefined): void {
    const waiting = this.#dirty.get(key) ?? [];
    if (stored) waiting.push(stored);
    this.#dirty.set(key, waiting);
  }

  /** On standby: follows the journal, and takes over once its writer has been silent for a whole lease. */
  #watch(): void {
    this.#context.journal.read(this.#lastSequence, (entries) => {
      if (entries) this.#follow(entries);
      const vacant = this.#lastWriter === undefined || this.#lastWriter === this.#context.address;
      const silent = this.#context.now() - this.#lastNewsMs >= this.#leaseMs;
      if (entries && (vacant || silent)) this.#takeOver();
      else this.#context.after(this.#pollMs, () => this.#watch());
    });
  }

  get #pollMs(): number {
    return Math.ceil(this.#leaseMs / 10);
  }

  #follow(entries: readonly JournalEntry[]): void {
    for (const { sequence, batch } of entries) {
      // What was trimmed has been written again since, apart from its deletions.
      if (sequence > this.#lastSequence + 1) this.records.clear();
      const { rm, epoch, changes } = batch as Batch;
      for (const [key, value] of changes) {
        if (value === null) this.records.delete(key);
        else this.records.set(key, value);
      }
      this.epoch = epoch;
      this.#lastSequence = sequence;
      this.#lastWriter = rm;
      this.#lastNewsMs = this.#context.now();
    }
  }

  #takeOver(): void {
    this.epoch++;
    this.#append([], () => {
      this.#active = true;
      this.#listener.elected();
    });
  }

  #renewRegularly(): void {
    this.#context.after(Math.ceil(this.#leaseMs / 3), () => {
      if (this.#active && !this.#writing) this.#append([], () => {});
      this.#renewRegularly();
    });
  }

  #flush(): void {
    if (this.#writing || this.#dirty.size === 0) return;
    const changes: [string, unknown][] = [];
    const callbacks: (() => void)[] = [];
    let weight = 0;
    for (const [key, waiting] of this.#dirty) {
      const value = this.records.get(key) ?? null;
      weight += this.#weigh(value);
      if (weight > BATCH_WEIGHT && changes.length > 0) break;
      changes.push([key, value]);
      callbacks.push(...waiting);
      this.#dirty.delete(key);
    }
    this.#append(changes, () => {
      this.#context.emit({ type: "stored", epoch: this.epoch, sequence: this.#lastSequence });
      for (const callback of callbacks) callback();
    });
  }

  /**
   * A write that was not confirmed may still have landed, or land later, so the journal decides: its next
   * entry is this batch, or another RM's, or the batch goes again.
   */
  #append(changes: Batch["changes"], stored: () => void): void {
    const { address: rm, life, journal } = this.#context;
    const batch: Batch = { format: 1, rm, life, epoch: this.epoch, changes };
    // A standby's clock starts when it sees the entry, which is never before this.
    const leaseFromMs = this.#context.now();
    const succeed = () => this.#appended(leaseFromMs, stored);
    const send = () =>
      journal.append(this.#lastSequence, batch, (outcome) => (outcome === "stored" ? succeed() : findOut()));
    const findOut = () =>
      journal.read(this.#lastSequence, (entries) => {
        const next = entries?.[0]?.batch as Batch | undefined;
        if (!next) this.#context.after(this.#pollMs, send);
        else if (entries?.length === 1 && next.rm === rm && next.life === life) succeed();
        else this.#standBy();
      });
    this.#writing = true;
    send();
  }

  #appended(leaseFromMs: number, stored: () => void): void {
    const now = this.#context.now();
    const lapsed = this.#active && !this.holdsLease(now);
    this.#lastSequence++;
    this.#leaseUntilMs = leaseFromMs + this.#leaseMs;
    // A confirmation this old says nothing of who leads now, so nothing may act on it yet.
    if (!this.holdsLease(now)) {
      this.#append([], stored);
      return;
    }
    if (lapsed) this.#listener.resumed();
    stored();
    this.#writing = false;
    this.#compactIfDue();
    this.#flush();
  }

  /** Writes every record again, and then lets the journal forget what came before. */
  #compactIfDue(): void {
    if (this.#lastSequence - this.#compactedAt < this.records.size + SPARE_ENTRIES_BEFORE_COMPACTION) return;
    const first = this.#lastSequence + 1;
    this.#compactedAt = this.#lastSequence;
    for (const key of this.records.keys()) this.#queue(key, undefined);
    this.#queue("compacted", () => this.#context.journal.trim(first));
  }

  #standBy(): void {
    const wasActive = this.#active;
    this.#active = false;
    this.#writing = false;
    this.#leaseUntilMs = -1;
    this.#dirty.clear();
    if (wasActive) this.#listener.deposed();
    this.records.clear();
    this.#lastSequence = 0;
    this.#watch();
  }
}
