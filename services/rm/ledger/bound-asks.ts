import { isRack } from "../../../shared/protocol/records.ts";
import { larger, NOTHING, type Resource } from "../../../shared/protocol/resource.ts";
import type { Ask } from "./ask.ts";
import type { Node } from "./node.ts";

/** The asks below one account that will take only the places that they name, so that other nodes need not look. */
export class BoundAsks {
  /** How many containers they want. */
  count = 0;
  /** None of them is larger. */
  largest: Resource = NOTHING;
  /** How many hosts they name between them. */
  hosts = 0;
  /** Rises each time that they come to name another place. */
  version = 0;
  /** By each host, and each whole rack, on which they still want something. */
  readonly #byPlace = new Map<string, Set<Ask>>();

  want(size: Resource, count: number): void {
    this.count += count;
    this.largest = this.count > 0 ? larger(this.largest, size) : NOTHING;
  }

  list(ask: Ask, place: string): void {
    if (this.#byPlace.get(place)?.add(ask)) return;
    this.#byPlace.set(place, new Set([ask]));
    this.version++;
    if (!isRack(place)) this.hosts++;
  }

  unlist(ask: Ask, place: string): void {
    const asks = this.#byPlace.get(place);
    if (!asks?.delete(ask) || asks.size > 0) return;
    this.#byPlace.delete(place);
    if (!isRack(place)) this.hosts--;
  }

  anyNames({ id, rack }: Node): boolean {
    return this.#byPlace.has(id) || this.#byPlace.has(rack);
  }

  /** One that names both its host and its rack counts twice. */
  countNaming({ id, rack }: Node): number {
    return (this.#byPlace.get(id)?.size ?? 0) + (this.#byPlace.get(rack)?.size ?? 0);
  }

  /** In no order. */
  naming({ id, rack }: Node): Ask[] {
    return [...new Set([...(this.#byPlace.get(id) ?? []), ...(this.#byPlace.get(rack) ?? [])])];
  }
}
