import type { Event } from "../../shared/protocol/events.ts";
import type { Scenario } from "../../shared/scenario/model.ts";
import { type Books, openBooks } from "./books/books.ts";
import { jobRuntimeCsv } from "./figures/jobs.ts";
import { progressOf, type SummaryOptions, summarize } from "./figures/summarize.ts";
import { observe } from "./observe.ts";
import type { Progress, Summary } from "./summary.ts";

/** Reads a run's events, and nothing else of the run. It trusts no actor, and keeps its own accounts. */
export class Checker {
  readonly #books: Books;

  constructor(scenario: Scenario) {
    this.#books = openBooks(scenario);
  }

  /** Takes the events in the order of the log, and may keep them: they must not change afterwards. */
  observe(event: Event): void {
    observe(this.#books, event);
  }

  progress(): Progress {
    return progressOf(this.#books);
  }

  /** Can be called at any time, and again. */
  summary(options: SummaryOptions): Summary {
    return summarize(this.#books, options);
  }

  jobRuntimeCsv(): string {
    return jobRuntimeCsv(this.#books);
  }
}
