import { Changes } from "../../shared/changes.ts";
import { ANY } from "../../shared/protocol/records.ts";
import type { Allocate } from "./rm-session.ts";

/** The hosts and racks that an AM wants no new container on, and which of them the RM has yet to hear of. */
export class Blacklist {
  readonly changed = new Changes<string>();
  readonly #places = new Set<string>();

  add(place: string): void {
    if (place === ANY) throw new Error("* cannot be blacklisted");
    this.#places.add(place);
    this.changed.add(place);
  }

  remove(place: string): void {
    if (this.#places.delete(place)) this.changed.add(place);
  }

  resend(): void {
    for (const place of this.#places) this.changed.add(place);
  }

  takeChanges(): Allocate["blacklistRequest"] {
    const places = this.changed.take();
    return {
      blacklistAdditions: places.filter((place) => this.#places.has(place)),
      blacklistRemovals: places.filter((place) => !this.#places.has(place)),
    };
  }
}
