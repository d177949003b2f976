/** The contract between an actor and whichever runtime drives it. An actor does no I/O and never waits. */
import type { EventBody, Stamp } from "../protocol/events.ts";
import type { Address } from "../protocol/ids.ts";
import type { Message } from "../protocol/messages.ts";
import type { AmWork, CommandWork } from "../protocol/work.ts";

export interface Actor {
  /** The first step of a life. A constructor must not use its context. */
  start(): void;
  receive(message: Message): void;
  /** Called on the actor's own fixed phase, once it has asked for beats. Missed beats are dropped. */
  beat?(): void;
  /** Whether the next beat would only tell the RM that this actor is alive. Only a step can change it. */
  idle?(): boolean;
  /** The active RM's end of its link with a peer. */
  listener?(peer: Address): Listener | undefined;
  /** The last step of a life that ends in good order. */
  stop?(): void;
}

export interface Listener {
  /** False once it must be asked for again. The simulator looks after each real beat. */
  readonly current: boolean;
  /** If an empty heartbeat would change nothing, records the peer as heard and returns true. */
  hearQuietly(nowMs: number): boolean;
}

/** Every callback runs as a step of its own, and none runs once the life has ended. */
export interface Context {
  readonly address: Address;
  readonly life: number;
  /** Scenario time for each unit of wall time; 0 when simulated. */
  readonly speed: number;
  readonly journal: Journal;
  readonly store: Store;
  readonly launcher: Launcher;
  readonly log: Log;
  /** Whole scenario milliseconds, the same throughout one step. */
  now(): number;
  /** Leaves when the step ends. Neither side may change the message afterwards: it can pass by reference. */
  send(message: Message): void;
  /** Takes the object over, and stamps it. The commonest events bring a blank stamp, so as not to grow. */
  emit(event: EventBody & Partial<Stamp>): void;
  after(delayMs: number, callback: () => void): Timer;
  /** Runs within this step, after any fault that its events have triggered, and before its sends leave. */
  defer(callback: () => void): void;
  beatEvery(periodMs: number): void;
  /** Ends this life once the step's sends have left. */
  exit(code: number): void;
}

export interface Timer {
  cancel(): void;
}

export type Log = Record<"debug" | "info" | "warn" | "error", (fields: object, message: string) => void>;

/** `unknown` means that the store did not answer: the write may yet land. */
export type WriteOutcome = "stored" | "fenced" | "unknown";

export interface JournalEntry {
  readonly sequence: number;
  readonly batch: unknown;
}

/** The RMs' one shared log. Sequences count from 1, without gaps. */
export interface Journal {
  /** Everything after a sequence that is still kept, or undefined if the store did not answer. */
  read(after: number, done: (entries: readonly JournalEntry[] | undefined) => void): void;
  /** Stores the batch as `expectedLast + 1`, and is fenced if anything else is there already. */
  append(expectedLast: number, batch: unknown, done: (outcome: WriteOutcome) => void): void;
  /** Lets the store forget everything before a sequence. */
  trim(before: number): void;
}

/** Values that outlive their writer, each under an owner (an app id or an address) and any text as a name. */
export interface Store {
  /** `found` is undefined if the store did not answer, and its `value` if nothing is stored. */
  get(owner: string, name: string, done: (found: { value: unknown } | undefined) => void): void;
  /** Fenced if the stored version is higher. */
  put(
    owner: string,
    name: string,
    version: number,
    value: unknown,
    done: (outcome: WriteOutcome) => void,
  ): void;
  /** Lets the store forget all of an owner's values. */
  drop(owner: string): void;
}

export interface Launch {
  /** The container's id, or the attempt's for an unmanaged AM. */
  readonly id: string;
  /** The attempt that the process belongs to, and is the AM of if `am` is true. */
  readonly attempt: Address;
  readonly am: boolean;
  readonly work: AmWork | CommandWork;
}

export type Exited = (code: number, diagnostics?: string) => void;

/** Starts what an NM does not emulate itself. A process dies with the machine of the actor that launched it. */
export interface Launcher {
  /** `exited` is called exactly once, after a kill too. */
  launch(launch: Launch, exited: Exited): void;
  /** For an NM that restarted on a machine that stayed up. Calls back even if the process has already gone. */
  attach(id: string, exited: Exited): void;
  kill(id: string): void;
}

const SHORTEST_TIMEOUT_WALL_MS = 2000;

/** Stretches a timeout or lease so that, at any speed, a slow process is not taken for a dead one. */
export function patience(context: Pick<Context, "speed">, timeoutMs: number): number {
  return Math.max(timeoutMs, SHORTEST_TIMEOUT_WALL_MS * context.speed);
}
