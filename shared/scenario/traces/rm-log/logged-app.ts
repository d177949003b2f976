import type { Resource } from "../../../protocol/resource.ts";
import type { TaskGroup } from "../../../protocol/work.ts";

/** Containers that the app seems to have asked for together. */
interface Wave {
  after: string | undefined;
  atMs: number | undefined;
}

export type Locality = "host" | "rack";

/** What a grant gives away of the ask behind it. */
export interface Wish {
  level: Locality | undefined;
  label: string | undefined;
}

export interface LoggedContainer {
  app: LoggedApp;
  allocatedMs: number;
  acquiredMs: number | undefined;
  size: Resource | undefined;
  host: string | undefined;
  isAm: boolean;
  wasPreempted: boolean;
  /** Its place among the app's tasks, which it gives up if it turns out to be no work. */
  task: TaskGroup | undefined;
}

/** What the rest of the cluster says about why a container came when it did. */
export interface Surroundings {
  /** When room last came free in a cluster or a queue that seemed full. */
  freedWhileFullMs: number;
  isFull: boolean;
}

/** With room to spare, an ask is served well within this. */
const SERVED_WITHIN_MS = 5000;
/** An AM cannot hear of an ending and ask again faster than this. */
const REACTION_MS = 200;
/** The built-in AM takes about this long to start anyway. */
const USUAL_START_MS = 1000;
/** An app that ran this many tasks at once hardly falls to none while it still wants more. */
const WIDE_STAGE = 4;
const ENDINGS = new Set(["FINAL_SAVING", "FINISHING", "FINISHED", "FAILED", "KILLING", "KILLED"]);

/**
 * One app, as the log tells it. The log has grants but no asks, so every task counts as asked for at the start,
 * unless it came long after there was room for it (a later ask), or after all before it had ended (a new stage).
 */
export class LoggedApp {
  name: string | undefined;
  user: string | undefined;
  queue: string | undefined;
  priority: number | undefined;
  /** Undefined if that was before the log begins. */
  submittedMs: number | undefined;
  endedMs: number | undefined;
  readonly firstSeenMs: number;
  am: LoggedContainer | undefined;
  isUnmanaged = false;
  preempted = 0;
  /** That of its AM. */
  label: string | undefined;
  /** Of the grant that the log is about to tell of. */
  nextWish: Wish | undefined;
  readonly tasks: TaskGroup[] = [];

  #expectsAm = false;
  #stage = 1;
  #wave: Wave = { after: undefined, atMs: undefined };
  #running = 0;
  #stageWidth = 0;
  /** Containers that were lost, and that the next grants replace. */
  #owed = 0;
  #lastGrantMs: number;
  #lastEndMs: number | undefined;
  #stageSizes = new Set<number>();

  constructor(firstSeenMs: number) {
    this.firstSeenMs = firstSeenMs;
    this.#lastGrantMs = firstSeenMs;
  }

  moved(to: string, atMs: number): void {
    if (ENDINGS.has(to)) this.endedMs ??= atMs;
  }

  attemptMoved(to: string, atMs: number): void {
    if (to === "SUBMITTED") this.#expectsAm = true;
    if (to === "LAUNCHED_UNMANAGED_SAVING") [this.isUnmanaged, this.#expectsAm] = [true, false];
    if (to !== "RUNNING") return;
    this.#lastGrantMs = atMs;
    const startUpMs = this.#ownTime(atMs);
    if (this.tasks.length === 0 && startUpMs > USUAL_START_MS)
      this.#wave = { after: undefined, atMs: startUpMs };
  }

  /** An attempt's first container is its AM. */
  claimsAsAm(container: LoggedContainer): boolean {
    if (!this.#expectsAm) return false;
    [this.am, this.#expectsAm] = [container, false];
    return true;
  }

  addTask(size: Resource, atMs: number, around: Surroundings): TaskGroup {
    const isFresh =
      atMs - Math.max(this.#lastGrantMs, this.#lastEndMs ?? 0, around.freedWhileFullMs) > SERVED_WITHIN_MS;
    const wasIdle = this.#running === 0 && this.#owed === 0 && atMs - (this.#lastEndMs ?? atMs) > REACTION_MS;
    const mayHaveWaited = around.isFull && this.#stageSizes.has(size.memory) && this.#stageWidth < WIDE_STAGE;
    if (wasIdle && !mayHaveWaited) {
      this.#wave = { after: `stage${this.#stage++}`, atMs: isFresh ? this.#ownTime(atMs) : undefined };
      this.#stageSizes.clear();
      this.#stageWidth = 0;
    } else if (isFresh && this.#owed === 0)
      this.#wave = { after: this.#wave.after, atMs: this.#ownTime(atMs) };

    this.#stageWidth = Math.max(this.#stageWidth, ++this.#running);
    this.#owed = Math.max(0, this.#owed - 1);
    this.#lastGrantMs = atMs;
    this.#stageSizes.add(size.memory);
    const task = { name: `stage${this.#stage}`, count: 0, ...size, durationMs: 0, ...this.#wave };
    this.tasks.push(task);
    return task;
  }

  /** A container that was `lost` ran again later, and one that was `unused` never ran: neither is work. */
  endTask(task: TaskGroup, fate: "worked" | "lost" | "unused", ranMs: number, atMs: number): void {
    this.#running--;
    if (fate === "lost") this.#owed++;
    if (fate !== "worked") return;
    [task.count, task.durationMs] = [1, Math.max(1, ranMs)];
    this.#lastEndMs = atMs;
  }

  /** Time since the app was submitted, less what it spent waiting for its AM. */
  #ownTime(atMs: number): number {
    return Math.max(0, atMs - (this.am?.allocatedMs ?? this.submittedMs ?? this.firstSeenMs));
  }
}
