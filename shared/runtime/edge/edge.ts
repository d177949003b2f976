/** The edge wraps one life of an actor, on either runtime, and turns each of its inputs into a step. */
import type { Event, EventBody } from "../../protocol/events.ts";
import { type Address, RUNNER, roleOf } from "../../protocol/ids.ts";
import type { Message } from "../../protocol/messages.ts";
import type { Actor, Context, Journal, Launcher, Log, Store, Timer } from "../actor.ts";
import type { Host } from "./host.ts";
import { Link, messageEvent } from "./link.ts";
import { UNTOUCHED } from "./network.ts";
import { StoreAccess, steppedLauncher } from "./services.ts";
import type { Match } from "./triggers.ts";

type Task = () => void;

/** `held` is a step that waits for the fault director. */
type Phase = "ready" | "stepping" | "held" | "ended";

/** For an actor whose methods are called from outside any step. */
export interface SteppingContext extends Context {
  run(task: Task): void;
}

const NEVER: Timer = { cancel() {} };

export class Edge<A extends Actor = Actor> implements SteppingContext {
  readonly address: Address;
  readonly life: number;
  readonly speed: number;
  readonly journal: Journal;
  readonly store: Store;
  readonly launcher: Launcher;
  readonly log: Log;
  readonly actor: A;
  readonly #host: Host;
  readonly #link: Link;
  #phase: Phase = "ready";
  #paused = false;
  #idle: boolean | undefined;
  /** A standby RM hears every call, and leaves recording them to the active one. */
  #standby: boolean;
  #nowMs = 0;
  #seq = 0;
  #exitCode: number | undefined;
  #matches: Match[] = [];
  readonly #deferred: Task[] = [];
  readonly #outbox: (Message | Task)[] = [];
  readonly #waitingInput: Task[] = [];
  readonly #overdueTimers: Task[] = [];

  constructor(host: Host, address: Address, life: number, create: (context: SteppingContext) => A) {
    this.#host = host;
    this.#link = new Link(host);
    this.#standby = roleOf(address) === "rm";
    this.address = address;
    this.life = life;
    this.speed = host.speed;
    this.log = host.log;
    const access = new StoreAccess(this, host, this.#link);
    this.journal = access;
    this.store = access;
    this.launcher = steppedLauncher(this, host.launcher);
    this.actor = create(this);
  }

  // What the host calls.

  get ended(): boolean {
    return this.#phase === "ended";
  }

  /** Whether an input would be taken at once. */
  get ready(): boolean {
    return this.#phase === "ready" && !this.#paused;
  }

  /** The actor is asked once after each step, and not on each of a million quiet beats. */
  get idle(): boolean {
    this.#idle ??= this.actor.idle?.() ?? false;
    return this.#idle;
  }

  start(): void {
    this.run(() => this.actor.start());
  }

  /** Runs the task as a step: now, or as soon as the actor is free. */
  run(task: Task): void {
    this.#runOrQueue(task, this.#waitingInput);
  }

  beat(): void {
    if (!this.ready) return;
    this.#begin();
    this.actor.beat?.();
    this.#finish();
  }

  /** Takes a message off the wire. Faults act at this end, since only it knows which RM `rm` stands for. */
  receive(message: Message): void {
    if (this.ended) return;
    const arrivals = this.#link.arrivals(message.from, this.address, message);
    if (!this.#standby && (this.#host.recordMessages || this.#host.isOutside(message.from))) {
      this.run(() => this.emit(messageEvent(message, arrivals)));
    }
    if (arrivals === UNTOUCHED) this.#accept(message);
    else this.#link.carry(arrivals, () => this.#accept(message));
  }

  /** Ends the life in good order. */
  stop(): void {
    this.run(() => {
      this.actor.stop?.();
      this.exit(0);
    });
  }

  /** Ends the life at once. The sends of an open step never leave. */
  kill(): void {
    this.#phase = "ended";
  }

  /** For a runtime that cannot stop a real process. */
  pause(): void {
    this.#paused = true;
  }

  resume(): void {
    this.#paused = false;
    if (this.#phase === "held") this.#proceed();
    else this.#catchUp();
  }

  /** Runs the task in its turn among this step's sends. */
  onRelease(task: Task): void {
    this.#outbox.push(task);
  }

  // What the actor calls.

  now(): number {
    return this.#nowMs;
  }

  send(message: Message): void {
    if (!this.#host.isOutside(message.to)) {
      this.#outbox.push(message);
      return;
    }
    const arrivals = this.#link.arrivals(this.address, message.to, message);
    this.emit(messageEvent(message, arrivals));
    this.onRelease(() => this.#link.carry(arrivals, () => this.#host.transmit(message)));
  }

  emit(body: EventBody): void {
    const event = body as Event;
    event.t = this.#nowMs;
    event.actor = this.address;
    event.life = this.life;
    event.seq = ++this.#seq;
    if (event.type === "rm") this.#standby = event.state === "standby";
    this.#host.record(event);
    if (this.#host.triggers.armed.length > 0) this.#host.triggers.collect(event, this.#matches);
  }

  after(delayMs: number, callback: Task): Timer {
    if (delayMs === Infinity) return NEVER;
    let cancelled = false;
    const fire = () => {
      if (!cancelled) callback();
    };
    const atMs = this.#nowMs + Math.max(0, Math.ceil(delayMs));
    const timer = this.#host.at(atMs, () => this.#runOrQueue(fire, this.#overdueTimers));
    return {
      cancel() {
        cancelled = true;
        timer.cancel();
      },
    };
  }

  defer(callback: Task): void {
    this.#deferred.push(callback);
  }

  beatEvery(periodMs: number): void {
    this.#host.beatEvery(this, periodMs);
  }

  exit(code: number): void {
    this.#exitCode ??= code;
  }

  // A step.

  #accept(message: Message): void {
    if (this.ready) {
      this.#begin();
      this.actor.receive(message);
      this.#finish();
    } else if (this.ended) {
      const successor = this.#host.successor?.(this.address);
      if (successor && successor !== this) successor.#accept(message);
    } else if (this.#phase === "held" && !this.#paused && message.from === RUNNER) {
      this.#nowMs = this.#host.now();
      this.actor.receive(message);
    } else {
      this.#waitingInput.push(() => this.actor.receive(message));
    }
  }

  #runOrQueue(task: Task, queue: Task[]): void {
    if (this.ready) {
      this.#begin();
      task();
      this.#finish();
    } else if (!this.ended) queue.push(task);
  }

  #begin(): void {
    this.#phase = "stepping";
    this.#idle = undefined;
    this.#nowMs = this.#host.now();
  }

  #finish(): void {
    this.#close();
    if (this.#waitingInput.length > 0 || this.#overdueTimers.length > 0) this.#catchUp();
  }

  /** Triggers come first, then what was deferred, which may trigger more, and the sends last. */
  #close(): void {
    while (this.#matches.length === 0 && this.#deferred.length > 0) this.#deferred.shift()?.();
    if (this.#matches.length === 0) {
      this.#release();
      return;
    }
    const matches = this.#matches;
    this.#matches = [];
    this.#phase = "held";
    this.#host.matched(matches, () => this.#proceed());
  }

  #proceed(): void {
    if (this.#phase !== "held" || this.#paused) return;
    this.#begin();
    this.#finish();
  }

  #release(): void {
    if (this.#exitCode !== undefined) this.emit({ type: "stop" });
    if (this.#outbox.length > 0) {
      for (const item of this.#outbox) {
        if (typeof item === "function") item();
        else this.#host.transmit(item);
      }
      this.#outbox.length = 0;
    }
    if (this.ended) return;
    this.#phase = this.#exitCode === undefined ? "ready" : "ended";
    if (this.#exitCode !== undefined) this.#host.exited(this, this.#exitCode);
  }

  /** Input goes before overdue timers, so that a late actor does not take its peers for dead. */
  #catchUp(): void {
    while (this.ready) {
      const task = this.#waitingInput.shift() ?? this.#overdueTimers.shift();
      if (!task) return;
      this.#begin();
      task();
      this.#close();
    }
  }
}
