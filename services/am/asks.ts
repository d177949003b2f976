import { Changes } from "../../shared/changes.ts";
import { ANY, type Container, type ResourceRequest } from "../../shared/protocol/records.ts";
import type { Resource } from "../../shared/protocol/resource.ts";

export interface AskShape {
  readonly capability: Resource;
  /** A lower number is served first. 0 if left out. */
  readonly priority?: number | undefined;
  readonly label?: string | undefined;
  /** The hosts and racks outside which no container will do. */
  readonly only?: readonly string[] | undefined;
}

/** Demand for containers of one shape. Its id is its own, so two sizes never share a row. */
export class Ask {
  readonly id: number;
  readonly shape: AskShape;
  /** How many containers are still wanted. */
  count = 0;
  /** The RM may hold a higher count than ours: grants crossed the last one that we sent. */
  overstated = false;
  readonly #places = new Map<string, number>();
  readonly #changed = new Changes<string>();
  readonly #table: AskTable;

  constructor(table: AskTable, id: number, shape: AskShape) {
    this.#table = table;
    this.id = id;
    this.shape = shape;
  }

  /** Wants more containers, or fewer. `places` must hold the rack of each host that it names. */
  add(count: number, places: readonly string[] = []): void {
    if (count === 0) return;
    this.#count(count, places);
    this.touch(ANY);
  }

  /** Puts a grant to use. The RM has lowered its own total already, so that is not sent again. */
  fill(places: readonly string[] = []): void {
    this.#count(-1, places);
    if (this.count === 0 && this.overstated) this.touch(ANY);
  }

  touch(place: string): void {
    this.#changed.add(place);
    this.#table.changed.add(this);
  }

  touchAll(): void {
    for (const place of this.#places.keys()) this.touch(place);
    this.touch(ANY);
  }

  takeRows(rows: ResourceRequest[], paused: boolean): void {
    const { capability, priority = 0, label, only } = this.shape;
    for (const resourceName of this.#changed.take()) {
      const isTotal = resourceName === ANY;
      const count = isTotal ? this.count : (this.#places.get(resourceName) ?? 0);
      const numContainers = paused ? 0 : count;
      const row: ResourceRequest = {
        priority,
        allocationRequestId: this.id,
        resourceName,
        capability,
        numContainers,
      };
      if (only && !only.includes(resourceName)) row.relaxLocality = false;
      if (isTotal && label) row.nodeLabelExpression = label;
      if (isTotal) this.overstated = false;
      else if (count === 0) this.#places.delete(resourceName);
      rows.push(row);
    }
  }

  #count(change: number, places: readonly string[]): void {
    this.count += change;
    for (const place of places) {
      this.#places.set(place, (this.#places.get(place) ?? 0) + change);
      this.touch(place);
    }
  }
}

/** All that an AM wants, and which rows of it the RM has yet to hear. */
export class AskTable {
  readonly changed = new Changes<Ask>();
  readonly #asks: Ask[] = [];
  #paused = false;

  create(shape: AskShape): Ask {
    const ask = new Ask(this, this.#asks.length, shape);
    this.#asks.push(ask);
    return ask;
  }

  /** By id and never by size, which the RM rounds. */
  of(grant: Container): Ask | undefined {
    return this.#asks[grant.allocationRequestId];
  }

  /** While paused, the RM is told that nothing is wanted. */
  pause(paused: boolean): void {
    this.#paused = paused;
    this.resend();
  }

  resend(): void {
    for (const ask of this.#asks) if (ask.count > 0) ask.touchAll();
  }

  takeRows(): ResourceRequest[] | undefined {
    if (!this.changed.any) return undefined;
    const rows: ResourceRequest[] = [];
    for (const ask of this.changed.take()) ask.takeRows(rows, this.#paused);
    return rows;
  }

  /** Notes the totals that the RM took after it had already made these grants. */
  crossed(sent: readonly ResourceRequest[], grants: readonly Container[]): void {
    const totals = new Set(
      sent.filter((row) => row.resourceName === ANY).map((row) => row.allocationRequestId),
    );
    for (const grant of grants) {
      const ask = this.of(grant);
      if (ask && totals.has(ask.id)) ask.overstated = true;
    }
  }
}
