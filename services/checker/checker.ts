import type { Event } from "../../shared/protocol/events.ts";
import type { Scenario } from "../../shared/scenario/model.ts";
import type { ContainerAccount } from "./books/accounts.ts";
import { type Books, openBooks } from "./books/books.ts";
import { restoreBooks, saveBooks } from "./books/snapshot.ts";
import { type Explanation, explain, explainable, explainStory } from "./explain/explain.ts";
import { type Story, storyOf } from "./explain/story.ts";
import { jobRuntimeCsv } from "./figures/jobs.ts";
import { progressOf, type SummaryOptions, summarize } from "./figures/summarize.ts";
import { observe } from "./observe.ts";
import type { Progress, Summary } from "./summary.ts";

export interface CheckerOptions {
  /** From `snapshot()`. The events to come must be the ones that followed it. */
  snapshot?: Uint8Array | undefined;
  /** Gets a wanted container's story as it leaves memory, some while after its end. `stories()` has the rest. */
  onStory?: ((story: Story) => void) | undefined;
  /** Whose stories are told. By default, those of the containers that preemption touched. */
  wanted?: ((container: string, touched: boolean) => boolean) | undefined;
}

/** Reads a run's events, and nothing else of the run. It trusts no actor, and keeps its own accounts. */
export class Checker {
  readonly #books: Books;
  readonly #wants: (container: ContainerAccount) => boolean;

  constructor(scenario: Scenario, { snapshot, onStory, wanted }: CheckerOptions = {}) {
    const books = snapshot ? restoreBooks(openBooks(scenario), snapshot) : openBooks(scenario);
    this.#books = books;
    this.#wants = ({ id, fate }) => wanted?.(id, fate !== undefined) ?? fate !== undefined;
    if (!onStory) return;
    books.onForgotten = (container) => {
      if (this.#wants(container)) onStory(storyOf(books, container));
    };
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

  snapshot(): Uint8Array {
    return saveBooks(this.#books);
  }

  /** Of any container that is live, or among the latest few thousand to have ended. */
  story(id: string): Story | undefined {
    const container = this.#books.containers.get(id);
    return container && storyOf(this.#books, container);
  }

  /** The wanted stories that `onStory` has not been given yet. */
  *stories(): Generator<Story, void> {
    for (const container of this.#books.containers.values()) {
      if (this.#wants(container)) yield storyOf(this.#books, container);
    }
  }

  /** Of an app, a queue, or a container that `story` knows. */
  explain(word: string): Explanation | undefined {
    const story = this.story(word);
    return story ? explainStory(story) : explain(this.#books, word);
  }

  /** The names of its queues and apps. */
  names(): string[] {
    return explainable(this.#books);
  }
}
