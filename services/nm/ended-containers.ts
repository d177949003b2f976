import type { ContainerStatus } from "../../shared/protocol/records.ts";
import { completion, type RequestId } from "./node-container.ts";

/** YARN's `duration-to-track-stopped-containers`. */
const SHORTEST_MEMORY_MS = 600_000;

/** A node that ends this many containers forgets sooner, or a busy cluster's would fill the memory. */
const BUSY = { containers: 100, memoryMs: 30_000 };

export interface Ended {
  readonly status: ContainerStatus;
  /** Undefined for a tombstone: a kill that came before any start. */
  readonly app: string | undefined;
  readonly startedBy: RequestId | undefined;
}

type Row = [exitStatus: number, diagnostics: string, app: string, startedBy: RequestId];
const ROW_LENGTH: Row["length"] = 4;
const PAGE_ENDINGS = 64;

/** A cluster remembers millions of endings and seldom asks for one, so they take no object and no index. */
class Generation {
  /** Of the grants that were started, in rising order. */
  readonly #serials: number[] = [];
  tombstones: Map<string, ContainerStatus> | undefined;
  /** The oldest ids as JSON, a page to a text, and then the rest. */
  readonly #pages: string[] = [];
  #ids: string[] = [];
  /** One for each id, end to end. */
  readonly #rows: Row[number][] = [];

  get size(): number {
    return this.#rows.length / ROW_LENGTH + (this.tombstones?.size ?? 0);
  }

  /** Grants start in nearly the order that they were made, so the place is near the end. */
  #placeAfter(serial: number): number {
    let place = this.#serials.length;
    while (place > 0 && (this.#serials[place - 1] ?? 0) > serial) place--;
    return place;
  }

  started(serial: number): boolean {
    const place = this.#placeAfter(serial);
    return place > 0 && this.#serials[place - 1] === serial;
  }

  noteStart(serial: number): void {
    const place = this.#placeAfter(serial);
    if (place === this.#serials.length) this.#serials.push(serial);
    else this.#serials.splice(place, 0, serial);
  }

  add({ containerId, exitStatus, diagnostics }: ContainerStatus, app: string, startedBy: RequestId): void {
    this.#rows.push(exitStatus, diagnostics, app, startedBy);
    if (this.#ids.push(containerId) < PAGE_ENDINGS) return;
    this.#pages.push(JSON.stringify(this.#ids));
    this.#ids = [];
  }

  find(id: string): Ended | undefined {
    const quoted = JSON.stringify(id);
    const page = this.#pages.findLastIndex((ids) => ids.includes(quoted));
    const ids: string[] = page < 0 ? this.#ids : JSON.parse(this.#pages[page] ?? "[]");
    if (!ids.includes(id)) return undefined;
    const at = ((page < 0 ? this.#pages.length : page) * PAGE_ENDINGS + ids.indexOf(id)) * ROW_LENGTH;
    const [exitStatus, diagnostics, app, startedBy] = this.#rows.slice(at, at + ROW_LENGTH) as Row;
    return { status: completion(id, exitStatus, diagnostics), app, startedBy };
  }
}

/**
 * Remembers ended containers for as long as a late start could name them. Two generations take turns, so
 * forgetting takes constant time and needs no timer.
 */
export class EndedContainers {
  /** A grant this old may have ended here and been forgotten, so it must not start. */
  forgottenUpToMs = -1;
  #memoryMs = SHORTEST_MEMORY_MS;
  #newer = new Generation();
  #older: Generation | undefined;
  #turnedMs = -1;

  /** This reads through them all. For a start, `wasStarted` spares nearly every call. */
  get(id: string): Ended | undefined {
    const status = this.tombstone(id);
    if (status) return { status, app: undefined, startedBy: undefined };
    return this.#newer.find(id) ?? this.#older?.find(id);
  }

  tombstone(id: string): ContainerStatus | undefined {
    return this.#newer.tombstones?.get(id) ?? this.#older?.tombstones?.get(id);
  }

  wasStarted(serial: number): boolean {
    return this.#newer.started(serial) || (this.#older?.started(serial) ?? false);
  }

  noteStart(serial: number): void {
    this.#newer.noteStart(serial);
  }

  add(status: ContainerStatus, app: string, startedBy: RequestId, nowMs: number): void {
    this.#current(nowMs).add(status, app, startedBy);
  }

  bury(status: ContainerStatus, nowMs: number): void {
    const generation = this.#current(nowMs);
    generation.tombstones = (generation.tombstones ?? new Map()).set(status.containerId, status);
  }

  rememberAtLeast(tokenLifeMs: number): void {
    this.#memoryMs = Math.max(this.#memoryMs, tokenLifeMs);
  }

  #current(nowMs: number): Generation {
    const busy = this.#newer.size >= BUSY.containers;
    if (nowMs - this.#turnedMs > (busy ? BUSY.memoryMs : this.#memoryMs)) {
      this.forgottenUpToMs = this.#turnedMs;
      this.#older = this.#newer;
      this.#newer = new Generation();
      this.#turnedMs = nowMs;
    }
    return this.#newer;
  }
}
