import type { ContainerMap } from "../../shared/protocol/container-map.ts";
import { appOfAttempt, numberOfAttempt } from "../../shared/protocol/ids.ts";
import type { Context, Timer } from "../../shared/runtime/actor.ts";
import type { Backlog, Group, Task } from "./backlog.ts";
import { type Run, type StoredTask, stored } from "./run.ts";

const NAME = "history";
const WRITES_PER_ATTEMPT = 2 ** 32;
/** A write costs its size, so it waits for changes in proportion, or else for this long. */
const ENTRIES_PER_CHANGE = 8;
const LONGEST_DELAY_MS = 10_000;
const STORE_RETRY_MS = 1000;

/** Every task before its group's `next` is finished, unless it is listed. */
interface Stored {
  next: number[];
  unfinished: StoredTask[];
}

export interface Orphan {
  readonly task: Task;
  readonly workingSinceMs: number;
}

/** What one attempt leaves for the next: which tasks are done, and which container runs each of the others. */
export class JobHistory {
  readonly #context: Context;
  readonly #backlog: Backlog;
  readonly #runs: ContainerMap<Run>;
  #changes = 0;
  #writes = 0;
  #lastSize = 0;
  #timer: Timer | undefined;

  constructor(context: Context, backlog: Backlog, runs: ContainerMap<Run>) {
    this.#context = context;
    this.#backlog = backlog;
    this.#runs = runs;
  }

  /** Brings the backlog up to date, and gives the tasks that were running, by container. */
  read(done: (orphans: Map<string, Orphan>) => void): void {
    const context = this.#context;
    context.store.get(appOfAttempt(context.address), NAME, (found) => {
      if (!found) context.after(STORE_RETRY_MS, () => this.read(done));
      else done(found.value ? this.#restore(found.value as Stored) : new Map());
    });
  }

  changed(): void {
    this.#changes++;
  }

  writeIfChanged(): void {
    if (this.#changes > 0) this.write();
  }

  writeIfDue(): void {
    if (this.#changes === 0) return;
    const size = Math.max(this.#lastSize, this.#backlog.groups.length);
    if (this.#changes * ENTRIES_PER_CHANGE >= size) this.write();
    else this.#timer ??= this.#context.after(LONGEST_DELAY_MS, () => this.write());
  }

  write(done?: () => void): void {
    const { store, address } = this.#context;
    this.#timer?.cancel();
    this.#timer = undefined;
    this.#changes = 0;
    const { groups } = this.#backlog;
    const unfinished: StoredTask[] = [];
    for (const run of this.#runs.values()) unfinished.push(stored(run));
    for (const group of groups) {
      for (const task of group.again) unfinished.push([group.index, task.index, task.savedMs]);
    }
    this.#lastSize = groups.length + unfinished.length;
    const version = numberOfAttempt(address) * WRITES_PER_ATTEMPT + ++this.#writes;
    const history: Stored = { next: groups.map((group) => group.next), unfinished };
    store.put(appOfAttempt(address), NAME, version, history, (outcome) => {
      if (outcome === "unknown") this.changed();
      done?.();
    });
  }

  #restore({ next, unfinished }: Stored): Map<string, Orphan> {
    const orphans = new Map<string, Orphan>();
    const byGroup = new Map<Group, Task[]>(this.#backlog.groups.map((group) => [group, []]));
    for (const [groupIndex, index, savedMs, containerId, workingSinceMs = 0] of unfinished) {
      const group = this.#backlog.groups[groupIndex];
      if (!group) continue;
      const task = { group, index, failures: 0, savedMs, ranBefore: true, position: 0 };
      byGroup.get(group)?.push(task);
      if (containerId) orphans.set(containerId, { task, workingSinceMs });
    }
    for (const [group, tasks] of byGroup) this.#backlog.restore(group, next[group.index] ?? 0, tasks);
    return orphans;
  }
}
