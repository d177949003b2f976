import type { Event } from "../../../shared/protocol/events.ts";
import { CLAIMANT } from "./trials.ts";

/** The most containers that the claimant has had at once, when it first had that many, and when it had one. */
export interface Claim {
  containers: number;
  mostMs?: number;
  firstMs?: number;
}

/** Times a trial's claimant from its submission. */
export class Stopwatch {
  readonly claim: Claim = { containers: 0 };
  #held = 0;
  #submittedMs: number | undefined;

  readonly observe = (event: Event): void => {
    if ((event.type !== "app" && event.type !== "container") || event.name !== CLAIMANT) return;
    this.#submittedMs ??= event.t;
    if (event.type === "app") return;
    if (event.exit !== undefined) this.#held--;
    const { claim } = this;
    if (event.to !== "ALLOCATED" || ++this.#held <= claim.containers) return;
    claim.containers = this.#held;
    claim.mostMs = event.t - this.#submittedMs;
    claim.firstMs ??= claim.mostMs;
  };
}
