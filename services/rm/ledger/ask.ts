import { NONE } from "../../../shared/protocol/lists.ts";
import { isRack } from "../../../shared/protocol/records.ts";
import { NOTHING, type Resource } from "../../../shared/protocol/resource.ts";
import type { App } from "../apps/app.ts";
import type { Attempt } from "../apps/attempt.ts";
import type { AppAccount } from "./account.ts";
import type { Hold } from "./hold.ts";
import type { Node } from "./node.ts";

export type Locality = "node" | "rack" | "any";

/** The key of the ask that the RM makes for an attempt's own container. */
export const AM_ASK = "am";

/** The rows of an attempt's ask table that share a priority and a request id. */
export class Ask {
  readonly key: string;
  readonly attempt: Attempt;
  readonly app: App;
  readonly priority: number;
  readonly requestId: number;
  readonly am: boolean;
  size: Resource = NOTHING;
  label = "";
  /** The `*` row: how many containers are wanted in all. */
  count = 0;
  /** False if only the named hosts or racks will do. Change it with `relax`. */
  relaxed = true;
  /** The host and rack rows. */
  readonly places = new Map<string, { count: number; relaxed: boolean }>();
  /** Set while the ask is in the ledger: its app is admitted and its count is positive. */
  account: AppAccount | undefined;
  /** Since when the count has been positive. */
  sinceMs = 0;
  /** Oldest first. */
  holds: Hold[] = NONE;
  /** How many of the holds are claims or reservations. */
  held = 0;
  /** For a policy's own use: no node on which it waits has less free. */
  leastWaitedMb = 0;
  /** Grants that the AM has yet to fetch. */
  unfetched = 0;
  /** Delay scheduling: offers declined, and how far afield the fair scheduler now looks. */
  misses = 0;
  reach: Locality = "node";
  /** Whether it has declined a node with room since its wait was last explained. */
  passedUpRoom = false;

  constructor(key: string, attempt: Attempt, priority: number, requestId: number) {
    this.key = key;
    this.attempt = attempt;
    this.app = attempt.app;
    this.priority = priority;
    this.requestId = requestId;
    this.am = key === AM_ASK;
  }

  /** Whether it still wants a container on some host. */
  get namesHost(): boolean {
    for (const [name, row] of this.places) if (row.count > 0 && !isRack(name)) return true;
    return false;
  }

  /** Whether it still wants the place. An ask for a host names its rack too, but does not accept the whole of it. */
  accepts(name: string): boolean {
    const row = this.places.get(name);
    return !!row?.count && (row.relaxed || !isRack(name));
  }

  /** How near the node is to what was asked for, or undefined if the ask may not use it. */
  localityOn(node: Node): Locality | undefined {
    const { blacklist } = this.attempt;
    if (blacklist.size > 0 && !this.am && (blacklist.has(node.id) || blacklist.has(node.rack)))
      return undefined;
    const rack = this.places.size > 0 ? this.places.get(node.rack) : undefined;
    if (rack?.count) {
      if (this.places.get(node.id)?.count) return "node";
      if (rack.relaxed) return "rack";
    }
    return this.relaxed && rack?.relaxed !== false ? "any" : undefined;
  }

  setPlace(name: string, count: number, relaxed: boolean): void {
    if (count <= 0 && relaxed) this.places.delete(name);
    else this.places.set(name, { count: Math.max(0, count), relaxed });
    if (!this.relaxed) this.#list(name, true);
  }

  relax(relaxed: boolean): void {
    if (relaxed === this.relaxed) return;
    this.postIfBound(-1);
    this.relaxed = relaxed;
    this.postIfBound(1);
  }

  /** Enters the whole ask among its account's bound ones, or takes it out. */
  postIfBound(sign: 1 | -1): void {
    if (this.relaxed) return;
    this.countIfBound(sign * this.count);
    for (const name of this.places.keys()) this.#list(name, sign > 0);
  }

  countIfBound(change: number): void {
    if (!this.relaxed) this.account?.postBound((bound) => bound.want(this.size, change));
  }

  #list(name: string, entered: boolean): void {
    const open = entered && this.accepts(name);
    this.account?.postBound((bound) => (open ? bound.list(this, name) : bound.unlist(this, name)));
  }

  /** Changes the host and rack rows that a grant at this locality uses. */
  addToPlaces(node: Node, locality: Locality, count: number): void {
    if (locality === "node") this.#addToPlace(node.id, count);
    if (locality !== "any") this.#addToPlace(node.rack, count);
  }

  #addToPlace(name: string, count: number): void {
    const row = this.places.get(name);
    this.setPlace(name, (row?.count ?? 0) + count, row?.relaxed ?? true);
  }
}

export const inAskOrder = (a: Ask, b: Ask): number => a.priority - b.priority || a.requestId - b.requestId;
