import type { Event } from "../../shared/protocol/events.ts";
import type { Scenario } from "../../shared/scenario/model.ts";
import type { Fate } from "./books/accounts.ts";
import { type Books, openBooks } from "./books/books.ts";
import { restoreBooks, saveBooks } from "./books/snapshot.ts";
import { type Explanation, explain, explainable } from "./explain/explain.ts";
import { type Story, storyOf } from "./explain/story.ts";
import { jobRuntimeCsv } from "./figures/jobs.ts";
import { progressOf, type SummaryOptions, summarize } from "./figures/summarize.ts";
import { observe } from "./observe.ts";
import type { Progress, Summary } from "./summary.ts";

export interface CheckerOptions {
  /** From `snapshot()`. The events to come must be the ones that followed it. */
  snapshot?: Uint8Array | undefined;
}

/** Reads a run's events, and nothing else of the run. It trusts no actor, and keeps its own accounts. */
export class Checker {
  readonly #books: Books;

  constructor(scenario: Scenario, { snapshot }: CheckerOptions = {}) {
    this.#books = snapshot ? restoreBooks(openBooks(scenario), snapshot) : openBooks(scenario);
  }

  /** Takes the events in the order of the log, and may keep them: they must not change afterwards. */
  observe(event: Event): void {
    observe(this.#books, event);
  }

  /** `nowMs` is as for `summary`. */
  progress(nowMs = 0): Progress {
    return progressOf(this.#books, nowMs);
  }

  /** Can be called at any time, and again. */
  summary(options: SummaryOptions): Summary {
    return summarize(this.#books, options);
  }

  jobRuntimeCsv(): string {
    return jobRuntimeCsv(this.#books);
  }

  snapshot(): Uint8Array {
    return saveBooks(this.#books);
  }

  /** Of any container that is live, or among the latest few thousand to have ended. */
  story(id: string): Story | undefined {
    const container = this.#books.containers.get(id);
    return container && storyOf(this.#books, container);
  }

  /** What preemption has done to a container that `story` knows; undefined if it never touched it. */
  outcome(id: string): NonNullable<Fate["outcome"]> | "untaken" | undefined {
    const fate = this.#books.containers.get(id)?.fate;
    return fate && (fate.outcome ?? "untaken");
  }

  /** Of an app or a queue. */
  explain(word: string): Explanation | undefined {
    return explain(this.#books, word);
  }

  /** The names of its queues and apps. */
  names(): string[] {
    return explainable(this.#books);
  }
}
