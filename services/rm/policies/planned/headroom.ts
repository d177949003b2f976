import { NOTHING } from "../../../../shared/protocol/resource.ts";
import { fits } from "../../ledger/tally.ts";
import { exceedsMax, hasOwnMax } from "../../limits.ts";
import type { Hold, Queue } from "../../policy.ts";
import { stands, take } from "./room.ts";

/** Claims under one maximum fill oldest first. This serves from one round to the next. */
export class Headroom {
  /** The claims below each queue, oldest first. Those that have gone are shed when met. */
  readonly #claimsBelow = new Map<Queue, Set<Hold>>();
  readonly #claims: readonly Hold[];

  constructor(claims: readonly Hold[]) {
    this.#claims = claims;
  }

  /** Whether the maxima above the claim have room for it and for every older claim. */
  admits(claim: Hold): boolean {
    for (let queue = claim.ask.account?.queue; queue?.parent; queue = queue.parent) {
      if (hasOwnMax(queue) && exceedsMax(queue, 0, 0) && !this.#reaches(queue, claim)) return false;
    }
    return true;
  }

  #reaches(queue: Queue, claim: Hold): boolean {
    if (this.#claimsBelow.size === 0) this.#index();
    const claims = this.#claimsBelow.get(queue) ?? new Set();
    const room = { memory: queue.max.memory, vcores: queue.max.vcores };
    take(room, queue.used);
    for (const older of claims) {
      if (stands(older)) take(room, older.ask.size);
      else claims.delete(older);
      if (older === claim || !fits(NOTHING, room)) break;
    }
    return fits(NOTHING, room);
  }

  #index(): void {
    for (const claim of this.#claims) {
      for (let queue = claim.ask.account?.queue; queue?.parent; queue = queue.parent) {
        this.#claimsBelow.set(queue, (this.#claimsBelow.get(queue) ?? new Set<Hold>()).add(claim));
      }
    }
  }
}
