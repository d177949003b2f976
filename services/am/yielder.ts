import type { ContainerMap } from "../../shared/protocol/container-map.ts";
import type { Job } from "../../shared/protocol/work.ts";
import type { Context } from "../../shared/runtime/actor.ts";
import type { AmClient } from "./am-client.ts";
import type { Notice } from "./notices.ts";
import { noteSave, type Run } from "./run.ts";
import { expectedEndMs, Substitutes, saveCostMs, unsavedMs, yieldCost } from "./yield-costs.ts";

/** For news to pass from an NM through the RM to us. */
const MARGIN_BEATS = 2;
/** For a substitute's room to come free, and the RM's cancel to arrive. */
const CANCEL_BEATS = 5;
/** A substitute is a gamble, so it must be this much cheaper. */
const SUBSTITUTE_ADVANTAGE = 2;

export interface RunOwner {
  readonly runs: ContainerMap<Run>;
  /** Releases the container. Its task will run again. */
  giveBack(run: Run): void;
}

/** Answers notices as the job's `onPreempt` says. */
export class Yielder {
  readonly #context: Context;
  readonly #job: Job;
  readonly #client: AmClient;
  readonly #owner: RunOwner;

  constructor(context: Context, job: Job, client: AmClient, owner: RunOwner) {
    this.#context = context;
    this.#job = job;
    this.#client = client;
    this.#owner = owner;
  }

  answer(notices: readonly Notice[]): void {
    const adaptive = this.#job.onPreempt === "adaptive";
    let substitutes: Substitutes | undefined;
    for (const { containerId, deadlineMs = Infinity, substitute } of notices) {
      const run = this.#owner.runs.get(containerId);
      if (!run || run.state === "lingering") continue;
      if (adaptive && run.state === "working" && deadlineMs < Infinity) {
        if (this.#letFinish(run, deadlineMs)) continue;
        if (substitute) {
          substitutes ??= new Substitutes(this.#owner.runs.values(), this.#context.now());
          const other = substitutes.cheapest(substitute, this.#isFree);
          if (other && this.#offerInstead(run, other, deadlineMs)) continue;
        }
      }
      this.#giveUp(run, deadlineMs);
    }
  }

  /** The container is safe again, so its task goes on. */
  spare(run: Run): void {
    run.leaving = false;
    run.fallback?.cancel();
    run.fallback = undefined;
    if (run.state === "lingering") run.state = "working";
  }

  /** The last attempt may have died between suspending the task and releasing it. */
  adopt(containerId: string): void {
    this.#client.status(containerId, (status) => {
      if (status?.suspended && this.#owner.runs.get(containerId)?.state === "working")
        this.#wake(containerId);
    });
  }

  /** A save without `suspend` sets a suspended task going, and costs nothing if it was suspended. */
  #wake(containerId: string): void {
    this.#client.checkpoint(containerId, false, ({ body }) => {
      const run = this.#owner.runs.get(containerId);
      if (run && body) noteSave(run, body.progressMs, this.#context.now());
    });
  }

  readonly #isFree = ({ id, state }: Run): boolean =>
    state === "working" && this.#owner.runs.has(id) && !this.#client.isWarned(id);

  get #marginMs(): number {
    return MARGIN_BEATS * this.#job.heartbeatMs;
  }

  #letFinish(run: Run, deadlineMs: number): boolean {
    if (expectedEndMs(run) + this.#marginMs > deadlineMs) return false;
    // If the word has not come by then, ask the NM: a release would otherwise hide a finished task.
    this.#linger(run, deadlineMs - this.#job.heartbeatMs / 2, () => this.#releaseUnlessFinished(run));
    return true;
  }

  #offerInstead(run: Run, other: Run, deadlineMs: number): boolean {
    const now = this.#context.now();
    const saveMs = saveCostMs(run, now, deadlineMs) < Infinity ? run.task.group.spec.checkpoint?.saveMs : 0;
    const fallbackMs = deadlineMs - (saveMs ?? 0) - this.#marginMs;
    const goneByMs = fallbackMs - CANCEL_BEATS * this.#job.heartbeatMs;
    if (goneByMs < now) return false;
    if (yieldCost(other, now, goneByMs) * SUBSTITUTE_ADVANTAGE >= yieldCost(run, now, deadlineMs))
      return false;
    this.#giveUp(other, goneByMs);
    this.#linger(run, fallbackMs, () => this.#giveUp(run, deadlineMs));
    return true;
  }

  #linger(run: Run, untilMs: number, then: () => void): void {
    run.state = "lingering";
    run.leaving = true;
    run.fallback = this.#context.after(Math.max(0, Math.floor(untilMs - this.#context.now())), () => {
      run.fallback = undefined;
      then();
    });
  }

  #giveUp(run: Run, deadlineMs: number): void {
    run.leaving = true;
    if (run.state === "saving") return;
    const now = this.#context.now();
    const { onPreempt } = this.#job;
    const worthMs = onPreempt === "adaptive" ? unsavedMs(run, now) : Infinity;
    if (onPreempt !== "release" && saveCostMs(run, now, deadlineMs) < worthMs) this.#save(run);
    else if (expectedEndMs(run) <= now) this.#releaseUnlessFinished(run);
    else this.#owner.giveBack(run);
  }

  /** The task stays suspended after the save, so that it does no work that the release would lose. */
  #save(run: Run): void {
    const { id } = run.container;
    run.state = "saving";
    this.#client.checkpoint(id, true, ({ body }) => {
      if (body) noteSave(run, body.progressMs, this.#context.now());
      if (!run.leaving) {
        run.state = "working";
        if (body) this.#wake(id);
      } else if (body) this.#owner.giveBack(run);
      else this.#releaseUnlessFinished(run);
    });
  }

  #releaseUnlessFinished(run: Run): void {
    run.state = "lingering";
    this.#client.status(run.container.id, (status) => {
      run.succeeded = status?.exitStatus === 0;
      // One that is over needs no release: its completion is on the way.
      if (run.leaving && status?.state !== "COMPLETE") this.#owner.giveBack(run);
    });
  }
}
