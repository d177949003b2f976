import { Refusal } from "../../shared/protocol/errors.ts";
import { type Address, numberOfAttempt } from "../../shared/protocol/ids.ts";
import type { Request } from "../../shared/protocol/messages.ts";
import type { TaskWork } from "../../shared/protocol/work.ts";
import type { Context, Timer } from "../../shared/runtime/actor.ts";
import { replyTo } from "../../shared/runtime/rpc.ts";
import { type NodeContainer, processEvent } from "./node-container.ts";

const STORE_RETRY_MS = 1000;

type SaveRequest = Request<"checkpointContainer">;

/** Where a task stands. Plain data, so that it can outlive the NM's daemon. */
export interface TaskClock {
  phase: "restoring" | "working" | "saving" | "suspended" | "ended";
  /** When the phase began. The totals below leave the current phase out. */
  sinceMs: number;
  progressMs: number;
  overheadMs: number;
  savedMs: number;
}

export interface TaskHost {
  readonly context: Context;
  readonly impairment: { extraMs: number; fail: boolean };
  taskChanged(): void;
  exited(container: NodeContainer, code: number): void;
}

/** A task that does nothing but take time. It stands still while it saves or restores. */
export class EmulatedTask {
  readonly clock: TaskClock;
  readonly #host: TaskHost;
  readonly #container: NodeContainer;
  readonly #work: TaskWork;
  #timer: Timer | undefined;
  /** The requests that the save under way will answer. */
  #waiting: SaveRequest[] | undefined;
  /** Decides whether the task goes on after a save. */
  #newest: SaveRequest | undefined;
  #lastFailure: string | undefined;
  #latestAttempt = 0;

  constructor(host: TaskHost, container: NodeContainer, work: TaskWork, clock?: TaskClock) {
    this.#host = host;
    this.#container = container;
    this.#work = work;
    const sinceMs = host.context.now();
    this.clock = clock ?? { phase: "restoring", sinceMs, progressMs: 0, overheadMs: 0, savedMs: 0 };
  }

  /** Begins, or carries on after a restart of the daemon, which loses a save under way. */
  run(): void {
    const { phase } = this.clock;
    if (phase === "suspended") return;
    if (phase === "restoring" && this.#work.checkpoint && this.#work.resume !== false) this.#restore();
    else this.#proceed();
  }

  end(): void {
    this.#enter("ended");
    this.#answer("the container ended before the save was stored");
  }

  /** Once a later attempt has taken an interest, a delayed call from an earlier one must not suspend the task. */
  hearFrom(attempt: Address): void {
    this.#latestAttempt = Math.max(this.#latestAttempt, numberOfAttempt(attempt) || 0);
  }

  checkpoint(request: SaveRequest): void {
    const { checkpoint, task } = this.#work;
    this.hearFrom(request.from);
    if (numberOfAttempt(request.from) < this.#latestAttempt) {
      throw new Refusal("YarnException", `a later attempt has taken over task ${task}`);
    }
    if (!checkpoint) throw new Refusal("YarnException", `task ${task} was started without a checkpoint cost`);
    if (this.clock.phase === "restoring")
      throw new Refusal("YarnException", `task ${task} is still restoring`);
    const newest = this.#newest;
    const isNew = newest?.from !== request.from || newest.life !== request.life || newest.n < request.n;
    if (isNew) this.#newest = request;
    this.#waiting ??= [];
    if (!this.#waiting.some(({ from, n }) => from === request.from && n === request.n)) {
      this.#waiting.push(request);
    }
    if (this.clock.phase === "saving") return;
    if (!isNew) this.#answer(this.#lastFailure);
    else if (this.clock.phase === "suspended") this.#settleSave(undefined);
    else this.#save(checkpoint.saveMs);
  }

  #enter(phase: TaskClock["phase"]): void {
    const { clock } = this;
    const now = this.#host.context.now();
    const spentMs = now - clock.sinceMs;
    if (clock.phase === "working") {
      clock.progressMs = Math.min(clock.progressMs + spentMs, this.#work.durationMs ?? Infinity);
    } else if (clock.phase !== "suspended") clock.overheadMs += spentMs;
    clock.phase = phase;
    clock.sinceMs = now;
    this.#timer?.cancel();
    this.#timer = undefined;
    this.#host.taskChanged();
  }

  #after(delayMs: number, callback: () => void): void {
    this.#timer = this.#host.context.after(delayMs, callback);
  }

  #proceed(): void {
    this.#enter("working");
    const { durationMs } = this.#work;
    if (durationMs === null) return;
    const leftMs = Math.max(0, Math.ceil(durationMs - this.clock.progressMs));
    this.#after(leftMs, this.#finish.bind(this));
  }

  #finish(): void {
    this.#host.exited(this.#container, 0);
  }

  #restore(): void {
    const { context } = this.#host;
    context.store.get(this.#container.grant.containerToken.app, this.#storeName, (found) => {
      if (this.clock.phase !== "restoring") return;
      const savedMs = found?.value;
      if (!found) this.#after(STORE_RETRY_MS, () => this.#restore());
      else if (typeof savedMs !== "number") this.#proceed();
      else this.#after(this.#work.checkpoint?.restoreMs ?? 0, () => this.#resumeFrom(savedMs));
    });
  }

  #resumeFrom(savedMs: number): void {
    this.clock.progressMs = savedMs;
    this.clock.savedMs = savedMs;
    this.#host.context.emit(processEvent(this.#container, "resumed", savedMs));
    this.#proceed();
  }

  #save(saveMs: number): void {
    const { context, impairment } = this.#host;
    this.#enter("saving");
    context.emit(processEvent(this.#container, "saving", this.clock.progressMs));
    this.#after(saveMs + impairment.extraMs, () => {
      if (impairment.fail) this.#settleSave("the checkpoint could not be written");
      else this.#store();
    });
  }

  #store(): void {
    const { context } = this.#host;
    const { app, serial } = this.#container.grant.containerToken;
    const { progressMs } = this.clock;
    context.store.put(app, this.#storeName, serial, progressMs, (outcome) => {
      if (this.clock.phase !== "saving") return;
      if (outcome === "unknown") this.#after(STORE_RETRY_MS, () => this.#store());
      else if (outcome === "fenced") this.#settleSave("a newer container has saved this task");
      else {
        this.clock.savedMs = progressMs;
        context.emit(processEvent(this.#container, "saved", progressMs));
        this.#settleSave(undefined);
      }
    });
  }

  #settleSave(failure: string | undefined): void {
    this.#lastFailure = failure;
    if (!failure && this.#newest?.body.suspend) this.#enter("suspended");
    else this.#proceed();
    this.#answer(failure);
  }

  #answer(failure: string | undefined): void {
    if (!this.#waiting) return;
    const { context } = this.#host;
    const body = failure ? undefined : { progressMs: this.clock.savedMs };
    const error = failure ? ({ name: "YarnException", message: failure } as const) : undefined;
    for (const request of this.#waiting)
      context.send(replyTo(request, context.address, undefined, body, error));
    this.#waiting = undefined;
  }

  get #storeName(): string {
    return `task/${this.#work.task}`;
  }
}
