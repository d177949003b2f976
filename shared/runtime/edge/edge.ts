/** The edge wraps one life of an actor, on either runtime, and turns each of its inputs into a step. */
import type { Event, EventBody } from "../../protocol/events.ts";
import { type Address, RUNNER, roleOf } from "../../protocol/ids.ts";
import type { Message } from "../../protocol/messages.ts";
import type { Actor, Context, Journal, Launcher, Log, Store, Timer } from "../actor.ts";
import { Line } from "../line.ts";
import type { Host } from "./host.ts";
import { Link, messageEvent } from "./link.ts";
import { StoreAccess, steppedLauncher } from "./services.ts";
import { Step, type Task } from "./step.ts";
import { StepTimer } from "./step-timer.ts";

/** `held` is a step that waits for the fault director. */
type Phase = "ready" | "stepping" | "held" | "ended";

/** For an actor whose methods are called from outside any step. */
export interface SteppingContext extends Context {
  run(task: Task): void;
}

/** Which actor an edge is for, and what that one alone has. */
export interface Seat extends Pick<Context, "address" | "life" | "launcher" | "log"> {
  /** In virtual time, of two timers that are due together the one of lower rank goes first. */
  readonly rank?: number;
}

const NEVER: Timer = { cancel() {} };

export class Edge<A extends Actor = Actor> implements SteppingContext {
  // A simulation of thousands of actors waits on memory, so what every step reads comes first.
  /** Set by `noteIfIdle`, until the next step. */
  idle = false;
  #phase: Phase = "ready";
  #paused = false;
  readonly actor: A;
  readonly #host: Host;
  readonly address: Address;
  readonly life: number;
  #nowMs = 0;
  #seq = 0;
  #step: Step | undefined;
  /** What came while the actor was not free. */
  #waiting: { readonly input: Line<Task>; readonly timers: Line<Task> } | undefined;
  #exitCode: number | undefined;
  /** A standby RM hears every call, and leaves recording them to the active one. */
  #standby: boolean;
  readonly rank: number;
  readonly speed: number;
  readonly journal: Journal;
  readonly store: Store;
  readonly launcher: Launcher;
  readonly log: Log;
  readonly #link: Link;

  constructor(host: Host, seat: Seat, create: (context: SteppingContext) => A) {
    this.#host = host;
    this.#link = new Link(host, this);
    this.#standby = roleOf(seat.address) === "rm";
    this.address = seat.address;
    this.life = seat.life;
    this.rank = seat.rank ?? 0;
    this.speed = host.speed;
    this.log = seat.log;
    const access = new StoreAccess(this, host, this.#link);
    this.journal = access;
    this.store = access;
    this.launcher = steppedLauncher(this, seat.launcher);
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

  /** Asks the actor once, while it is still in the processor's cache, and not on each of a million quiet beats. */
  noteIfIdle(): void {
    this.idle = this.actor.idle?.() ?? false;
  }

  start(): void {
    this.run(() => this.actor.start());
  }

  /** Runs the task as a step: now, or as soon as the actor is free. */
  run(task: Task): void {
    if (this.ready) this.#take(task);
    else this.#queue("input", task);
  }

  ring(timer: StepTimer): void {
    if (!this.ready) this.#queue("timers", () => timer.callback?.());
    else if (timer.callback) this.#take(timer.callback);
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
    const host = this.#host;
    const recorded = !this.#standby && (host.recordMessages || host.isOutside(message.from));
    if (recorded || host.network.faulty) this.#receiveOverLink(message, recorded);
    else this.#accept(message);
  }

  #receiveOverLink(message: Message, recorded: boolean): void {
    const arrivals = this.#link.arrivals(message.from, this.address, message);
    if (recorded) this.run(() => this.emit(messageEvent(message, arrivals)));
    this.#link.carry(arrivals, () => this.#accept(message));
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
    this.#open.outbox.push(task);
  }

  // What the actor calls.

  now(): number {
    return this.#nowMs;
  }

  send(message: Message): void {
    if (this.#host.isOutside(message.to)) this.#sendOverLink(message);
    else this.#open.outbox.push(message);
  }

  #sendOverLink(message: Message): void {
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
    if (this.#host.triggers.armed.length > 0) this.#host.triggers.collect(event, this.#open.matches);
  }

  after(delayMs: number, callback: Task): Timer {
    if (delayMs === Infinity) return NEVER;
    return new StepTimer(this.#host, this, this.#nowMs + Math.max(0, Math.ceil(delayMs)), callback);
  }

  defer(callback: Task): void {
    this.#open.deferred.push(callback);
  }

  beatEvery(periodMs: number): void {
    this.#host.beatEvery(this, periodMs);
  }

  exit(code: number): void {
    this.#exitCode ??= code;
  }

  // A step.

  get #open(): Step {
    this.#step ??= Step.open();
    return this.#step;
  }

  #accept(message: Message): void {
    if (this.ready) {
      this.#begin();
      this.actor.receive(message);
      this.#finish();
    } else this.#acceptWhileBusy(message);
  }

  #acceptWhileBusy(message: Message): void {
    if (this.ended) {
      const successor = this.#host.successor?.(this.address);
      if (successor && successor !== this) successor.#accept(message);
    } else if (this.#phase === "held" && !this.#paused && message.from === RUNNER) {
      this.#nowMs = this.#host.now();
      this.actor.receive(message);
    } else this.#queue("input", () => this.actor.receive(message));
  }

  #take(task: Task): void {
    this.#begin();
    task();
    this.#finish();
  }

  #queue(kind: "input" | "timers", task: Task): void {
    if (this.ended) return;
    this.#waiting ??= { input: new Line(), timers: new Line() };
    this.#waiting[kind].push(task);
  }

  #begin(): void {
    this.#phase = "stepping";
    this.idle = false;
    this.#nowMs = this.#host.now();
  }

  #finish(): void {
    this.#close();
    if (this.#waiting) this.#catchUp();
  }

  /** Triggers come first, then what was deferred, which may trigger more, and the sends last. */
  #close(): void {
    const step = this.#open;
    while (step.matches.length === 0 && !step.deferred.empty) step.deferred.shift()?.();
    const { matches } = step;
    if (matches.length === 0) {
      this.#release(step);
      return;
    }
    step.matches = [];
    this.#phase = "held";
    this.#host.matched(matches, () => this.#proceed());
  }

  #proceed(): void {
    if (this.#phase !== "held" || this.#paused) return;
    this.#begin();
    this.#finish();
  }

  #release(step: Step): void {
    if (this.#exitCode !== undefined) this.emit({ type: "stop" });
    for (let item = step.outbox.shift(); item; item = step.outbox.shift()) {
      if (typeof item === "function") item();
      else this.#host.transmit(item);
    }
    this.#step = undefined;
    // A life's `stop` can match a trigger, which is then too late to act.
    if (step.matches.length === 0) step.close();
    if (this.ended) return;
    this.#phase = this.#exitCode === undefined ? "ready" : "ended";
    if (this.#exitCode !== undefined) this.#host.exited(this, this.#exitCode);
  }

  /** Input goes before overdue timers, so that a late actor does not take its peers for dead. */
  #catchUp(): void {
    while (this.ready && this.#waiting) {
      const task = this.#waiting.input.shift() ?? this.#waiting.timers.shift();
      if (!task) this.#waiting = undefined;
      else {
        this.#begin();
        task();
        this.#close();
      }
    }
  }
}
