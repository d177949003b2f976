import type { Event } from "../../../shared/protocol/events.ts";
import { CLAIMANT } from "./trials.ts";

/** Times a trial's claimant from its submission. */
export class Stopwatch {
  /** The most containers that it has had at once, and when it first had that many. */
  containers = 0;
  mostMs: number | undefined;
  firstMs: number | undefined;
  #held = 0;
  #submittedMs: number | undefined;

  readonly observe = (event: Event): void => {
    if ((event.type !== "app" && event.type !== "container") || event.name !== CLAIMANT) return;
    this.#submittedMs ??= event.t;
    if (event.type === "app") return;
    if (event.exit !== undefined) this.#held--;
    if (event.to !== "ALLOCATED" || ++this.#held <= this.containers) return;
    this.containers = this.#held;
    this.mostMs = event.t - this.#submittedMs;
    this.firstMs ??= this.mostMs;
  };
}
