import { appended, NONE } from "../../shared/protocol/lists.ts";
import type { Container } from "../../shared/protocol/records.ts";
import type { Job, TaskGroup } from "../../shared/protocol/work.ts";
import type { Context } from "../../shared/runtime/actor.ts";
import type { Ask, AskTable } from "./asks.ts";
import { Earliest } from "./earliest.ts";
import { placesIn } from "./places.ts";

/** A task that has had a container. The others are only a count in their group. */
export interface Task {
  readonly group: Group;
  readonly index: number;
  failures: number;
  /** The progress in its newest checkpoint that we know of. */
  savedMs: number;
  /** Whether a checkpoint could exist. */
  ranBefore: boolean;
  /** Where it last was in its group's `again`. */
  position: number;
}

/** The groups that share one ask, by each place that they would like. */
interface Pool {
  readonly ask: Ask;
  readonly byPlace: Map<string, Earliest<Group>>;
  readonly anywhere: Earliest<Group>;
}

export interface Group {
  readonly index: number;
  readonly spec: TaskGroup;
  readonly pool: Pool;
  /** Its hosts, their racks, and the racks that it names. */
  readonly places: readonly string[];
  /** The first task that has never had a container. */
  next: number;
  /** Tasks that lost their container, and need another. */
  again: Task[];
  /** How many of its start time and its `after` are still to come. */
  waitsFor: number;
}

const waiting = (group: Group) => group.spec.count - group.next + group.again.length;
const hasWaiting = (group: Group) => waiting(group) > 0;

function addAgain(task: Task): void {
  task.position = task.group.again.length;
  task.group.again = appended(task.group.again, task);
}

export const taskName = (task: Task) => `${task.group.index}.${task.index}`;

/** A job's tasks that have no container, kept in step with the asks for them. */
export class Backlog {
  readonly groups: readonly Group[];
  readonly total: number;
  unfinished: number;
  readonly #context: Context;
  readonly #job: Job;
  readonly #pools: Pool[] = [];
  readonly #stages = new Map<string, { unfinished: number; followers: Group[] }>();
  /** An earlier attempt may have saved any task. */
  #resumed = false;

  constructor(context: Context, job: Job, asks: AskTable) {
    this.#context = context;
    this.#job = job;
    const pools = new Map<string, Pool>();
    const placesOf = placesIn(job);
    this.groups = job.tasks.map((spec, index) => {
      const pool = this.#poolFor(spec, pools, asks);
      const places = placesOf(spec);
      return { index, spec, pool, places, next: 0, again: NONE, waitsFor: 1 };
    });
    this.total = job.tasks.reduce((sum, { count }) => sum + count, 0);
    this.unfinished = this.total;
    for (const { name, count } of job.tasks) if (name !== undefined) this.#stage(name).unfinished += count;
  }

  /** Before `open`: an earlier attempt started the group's first `next` tasks, and left these unfinished. */
  restore(group: Group, next: number, unfinished: Task[]): void {
    group.next = next;
    for (const task of unfinished) addAgain(task);
    this.#settle(group, next - unfinished.length);
  }

  /** Begins to ask, for each group as its time comes. */
  open(resumed: boolean): void {
    this.#resumed = resumed;
    for (const group of this.groups) {
      const stage = group.spec.after === undefined ? undefined : this.#stages.get(group.spec.after);
      if (!stage?.unfinished) continue;
      group.waitsFor++;
      stage.followers.push(group);
    }
    for (const group of this.groups) this.#at(group.spec.atMs ?? 0, () => this.#unblock(group));
  }

  /** Gives up each group's waiting tasks at its `withdrawAtMs`. */
  scheduleWithdrawals(withdrawn: () => void): void {
    for (const group of this.groups) {
      if (group.spec.withdrawAtMs === undefined) continue;
      this.#at(group.spec.withdrawAtMs, () => {
        const count = waiting(group);
        this.#want(group, -count);
        group.next = group.spec.count;
        group.again = NONE;
        this.#settle(group, count);
        withdrawn();
      });
    }
  }

  /** The task that suits a grant best: one that names its host, then its rack, then any. The earliest group goes first. */
  take({ nodeId, rack }: Container, ask: Ask): Task | undefined {
    const pool = this.#pools[ask.id];
    const group =
      pool?.byPlace.get(nodeId)?.first(hasWaiting) ??
      pool?.byPlace.get(rack)?.first(hasWaiting) ??
      pool?.anywhere.first(hasWaiting);
    if (!group) return undefined;
    ask.fill(group.places);
    if (group.again.length > 0) return group.again.pop();
    return { group, index: group.next++, failures: 0, savedMs: 0, ranBefore: this.#resumed, position: 0 };
  }

  putBack(task: Task): void {
    task.ranBefore = true;
    addAgain(task);
    this.#want(task.group, 1);
  }

  /** Takes back a task that turns out to need no new container. False if it has one already. */
  reclaim(task: Task): boolean {
    const { again } = task.group;
    if (again[task.position] !== task) return false;
    const last = again.pop() as Task;
    last.position = task.position;
    if (last !== task) again[last.position] = last;
    this.#want(task.group, -1);
    return true;
  }

  finish(task: Task): void {
    this.#settle(task.group, 1);
  }

  #poolFor(spec: TaskGroup, pools: Map<string, Pool>, asks: AskTable): Pool {
    const { memory, vcores, priority = 0, label = "" } = spec;
    const only = spec.require?.length ? spec.require : undefined;
    const key = `${memory} ${vcores} ${priority} ${label} ${only ? JSON.stringify(only) : ""}`;
    let pool = pools.get(key);
    if (!pool) {
      pool = {
        ask: asks.create({ capability: { memory, vcores }, priority, label, only }),
        byPlace: new Map(),
        anywhere: new Earliest(),
      };
      pools.set(key, pool);
      this.#pools[pool.ask.id] = pool;
    }
    return pool;
  }

  #stage(name: string) {
    const stage = this.#stages.get(name) ?? { unfinished: 0, followers: [] };
    this.#stages.set(name, stage);
    return stage;
  }

  #at(sinceSubmissionMs: number, action: () => void): void {
    const delayMs = sinceSubmissionMs && this.#job.submittedMs + sinceSubmissionMs - this.#context.now();
    if (delayMs > 0) this.#context.after(delayMs, action);
    else action();
  }

  #unblock(group: Group): void {
    group.waitsFor--;
    this.#want(group, waiting(group));
  }

  #want(group: Group, count: number): void {
    if (group.waitsFor > 0) return;
    const { ask, byPlace, anywhere } = group.pool;
    ask.add(count, group.places);
    if (count <= 0) return;
    anywhere.push(group);
    for (const place of group.places) {
      const queue = byPlace.get(place) ?? new Earliest();
      byPlace.set(place, queue);
      queue.push(group);
    }
  }

  #settle(group: Group, count: number): void {
    this.unfinished -= count;
    if (group.spec.name === undefined || count === 0) return;
    const stage = this.#stage(group.spec.name);
    stage.unfinished -= count;
    if (stage.unfinished === 0) for (const follower of stage.followers) this.#unblock(follower);
  }
}
