/** What it would cost to give up a running task. */
import { ANY } from "../../shared/protocol/records.ts";
import type { Notice } from "./notices.ts";
import type { Run } from "./run.ts";

export const unsavedMs = (run: Run, nowMs: number) => Math.max(0, nowMs - run.workingSinceMs);

export function expectedEndMs({ task, workingSinceMs }: Run): number {
  return workingSinceMs + (task.group.spec.durationMs ?? Infinity) - task.savedMs;
}

/** The time that a save and the later restore take; Infinity if the task cannot save by the deadline. */
export function saveCostMs(run: Run, nowMs: number, deadlineMs: number): number {
  const { checkpoint } = run.task.group.spec;
  return checkpoint && nowMs + checkpoint.saveMs < deadlineMs
    ? checkpoint.saveMs + checkpoint.restoreMs
    : Infinity;
}

/** In MB × ms, by the cheaper of saving and starting over. */
export function yieldCost(run: Run, nowMs: number, deadlineMs: number): number {
  return run.container.resource.memory * Math.min(unsavedMs(run, nowMs), saveCostMs(run, nowMs, deadlineMs));
}

const serialOf = ({ container }: Run) => container.containerToken.serial;

/** How many of the cheapest containers in a place are tried for size. */
const CANDIDATES = 16;

/** The containers that could go in place of warned ones, for one reply's notices. */
export class Substitutes {
  /** The cheapest come last, and of those the newest. */
  readonly #byPlace = new Map<string, Run[]>();

  constructor(runs: Iterable<Run>, nowMs: number) {
    const priced = Array.from(runs, (run) => ({ run, cost: yieldCost(run, nowMs, Infinity) }));
    for (const { run } of priced.sort((a, b) => b.cost - a.cost || serialOf(a.run) - serialOf(b.run))) {
      for (const place of [run.container.nodeId, run.container.rack, ANY]) {
        const list = this.#byPlace.get(place) ?? [];
        this.#byPlace.set(place, list);
        list.push(run);
      }
    }
  }

  cheapest(wanted: NonNullable<Notice["substitute"]>, isFree: (run: Run) => boolean): Run | undefined {
    const list = this.#byPlace.get(wanted.resourceName) ?? [];
    for (let last = list.at(-1); last && !isFree(last); last = list.at(-1)) list.pop();
    const { memory, vcores } = wanted.capability;
    return list.slice(-CANDIDATES).findLast((run) => {
      const { resource } = run.container;
      return isFree(run) && resource.memory >= memory && resource.vcores >= vcores;
    });
  }
}
