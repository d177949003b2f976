import { insertSorted, remove } from "../ledger/lists.ts";
import type { Blocker } from "../policy.ts";
import { type App, byPriorityThenAge } from "./app.ts";

/** The apps of one leaf that have yet to be admitted: highest priority first, then oldest. */
export class WaitingLine {
  readonly apps: App[] = [];
  /** Those that have not been tried yet, in the same order. */
  readonly #untried: App[] = [];
  readonly #countByUser = new Map<string, number>();
  /** These two cover all that have ever been in the line. */
  readonly #labels = new Set<string>();
  #smallestAmMb = Infinity;

  add(app: App): void {
    insertSorted(this.apps, app, byPriorityThenAge);
    insertSorted(this.#untried, app, byPriorityThenAge);
    this.#countByUser.set(app.user, (this.#countByUser.get(app.user) ?? 0) + 1);
    this.#labels.add(app.label);
    this.#smallestAmMb = Math.min(this.#smallestAmMb, app.amSize.memory);
  }

  remove(app: App): void {
    remove(this.apps, app);
    remove(this.#untried, app);
    const count = this.#countByUser.get(app.user) ?? 0;
    if (count > 1) this.#countByUser.set(app.user, count - 1);
    else this.#countByUser.delete(app.user);
  }

  /**
   * Tries the apps in order. `attempt` either removes the app or says what blocks it. One that was blocked
   * before is passed over if it is no easier to fit than one that has just been refused.
   */
  review(attempt: (app: App) => Blocker | undefined): void {
    const refused = new Refusals(this.apps[0]?.label, this.#smallestAmMb);
    const untried = new Set(this.#untried.splice(0));
    const tryOne = (app: App) => {
      const isNew = untried.delete(app);
      if (app.state === "NEW_SAVING") this.#untried.push(app);
      else if (isNew || !refused.cover(app)) refused.note(app, attempt(app));
    };
    for (let index = 0, app = this.apps[0]; app; app = this.apps[index]) {
      if (this.#labels.size === 1 && refused.coverAllOf(this.#countByUser.size)) break;
      tryOne(app);
      if (this.apps[index] === app) index++;
    }
    untried.forEach(tryOne);
  }
}

/** The smallest AMs of one label that a review has refused. */
class Refusals {
  readonly #label: string | undefined;
  readonly #smallestAmMb: number;
  #ofAllMb = Infinity;
  readonly #mbByUser = new Map<string, number>();
  #usersShutOut = 0;

  constructor(label: string | undefined, smallestAmMb: number) {
    this.#label = label;
    this.#smallestAmMb = smallestAmMb;
  }

  note({ label, user, amSize: { memory } }: App, blocker: Blocker | undefined): void {
    if (!blocker || label !== this.#label) return;
    if (blocker.reason === "am-limit") this.#ofAllMb = Math.min(memory, this.#ofAllMb);
    else if (memory < (this.#mbByUser.get(user) ?? Infinity)) {
      this.#mbByUser.set(user, memory);
      if (memory === this.#smallestAmMb) this.#usersShutOut++;
    }
  }

  cover({ label, user, amSize }: App): boolean {
    const smallestMb = Math.min(this.#ofAllMb, this.#mbByUser.get(user) ?? Infinity);
    return label === this.#label && amSize.memory >= smallestMb;
  }

  coverAllOf(users: number): boolean {
    return this.#ofAllMb <= this.#smallestAmMb || this.#usersShutOut === users;
  }
}
