import type { ContainerStatus } from "../../shared/protocol/records.ts";
import type { RequestId } from "./node-container.ts";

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

/**
 * Remembers ended containers for as long as a late start could name them. Two generations take turns, so
 * forgetting takes constant time and needs no timer.
 */
export class EndedContainers {
  /** A grant this old may have ended here and been forgotten, so it must not start. */
  forgottenUpToMs = -1;
  #memoryMs = SHORTEST_MEMORY_MS;
  #newer = new Map<string, Ended>();
  #older = new Map<string, Ended>();
  #turnedMs = -1;

  get(id: string): Ended | undefined {
    return this.#newer.get(id) ?? this.#older.get(id);
  }

  add(ended: Ended, nowMs: number): void {
    const memoryMs = this.#newer.size >= BUSY.containers ? BUSY.memoryMs : this.#memoryMs;
    if (nowMs - this.#turnedMs > memoryMs) {
      this.forgottenUpToMs = this.#turnedMs;
      this.#older = this.#newer;
      this.#newer = new Map();
      this.#turnedMs = nowMs;
    }
    this.#newer.set(ended.status.containerId, ended);
  }

  rememberAtLeast(tokenLifeMs: number): void {
    this.#memoryMs = Math.max(this.#memoryMs, tokenLifeMs);
  }
}
