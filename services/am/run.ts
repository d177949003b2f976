import type { Container } from "../../shared/protocol/records.ts";
import type { Timer } from "../../shared/runtime/actor.ts";
import type { Task } from "./backlog.ts";

export type StoredTask = readonly [
  group: number,
  index: number,
  savedMs: number,
  containerId?: string,
  workingSinceMs?: number,
];

/** One task in one container. */
export interface Run {
  /** The container's. */
  readonly id: string;
  readonly task: Task;
  readonly container: Container;
  /** When the task last went on from its checkpoint, or from nothing. */
  workingSinceMs: number;
  /** `lingering` is warned and left to run for now. */
  state: "working" | "lingering" | "saving";
  /** Whether the container goes back once its save is done. */
  leaving: boolean;
  /** Its NM has said that it exited with 0, whatever the RM says later. */
  succeeded: boolean;
  /** Ends the lingering. */
  fallback: Timer | undefined;
  /** Its entry in the job's history, which is written many times over. */
  entry: StoredTask | undefined;
}

export function newRun(task: Task, container: Container, workingSinceMs: number): Run {
  return {
    id: container.id,
    task,
    container,
    workingSinceMs,
    state: "working",
    leaving: false,
    succeeded: false,
    fallback: undefined,
    entry: undefined,
  };
}

export function noteSave(run: Run, progressMs: number, nowMs: number): void {
  run.task.savedMs = progressMs;
  run.workingSinceMs = nowMs;
  run.entry = undefined;
}

export function stored(run: Run): StoredTask {
  const { task } = run;
  run.entry ??= [task.group.index, task.index, task.savedMs, run.id, run.workingSinceMs];
  return run.entry;
}
