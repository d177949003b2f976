/** The runner's end of the spool. */
import type { Event } from "../../../shared/protocol/events.ts";
import type { Clock } from "../../../shared/runtime/nats/clock.ts";
import type { Report, Turn } from "./control.ts";
import type { HostHandle } from "./host-handle.ts";
import type { Hosts } from "./hosts.ts";
import { Merge } from "./merge.ts";
import { readSpool, type SpoolPlace } from "./spool.ts";

export interface CollectorOptions {
  readonly place: SpoolPlace;
  readonly hosts: Hosts;
  readonly clock: Clock;
  /** Each event as soon as it is known, after its causes. */
  observe(event: Event): void;
  /** Each event again, in order of time: the log. */
  record(event: Event): void;
  report(report: Report, host: HostHandle): void;
  /** Called whenever the spool has been read to its end. */
  caughtUp(): void;
  failed(error: unknown): void;
}

/** The log waits this long for a host that is silent. Whatever it writes later is logged as it comes. */
const LONGEST_WAIT_WALL_MS = 3000;

export class Collector {
  maxLagMs = 0;
  readonly #options: CollectorOptions;
  readonly #merge: Merge;
  readonly #stopReading: () => void;
  #recentLagMs = 0;

  constructor(options: CollectorOptions) {
    const { place, hosts, clock, failed } = options;
    this.#options = options;
    this.#merge = new Merge(options.record);
    this.#stopReading = readSpool(place, {
      hear: (turn) => this.#hear(turn),
      caughtUp: () => {
        const overdueMs = clock.now() - LONGEST_WAIT_WALL_MS * clock.speed;
        this.#merge.releaseThrough(Math.max(hosts.earliestMarkMs, overdueMs));
        options.caughtUp();
      },
      failed,
    });
  }

  /** The worst lag since this was last asked. */
  takeLagMs(): number {
    const lagMs = this.#recentLagMs;
    this.#recentLagMs = 0;
    return lagMs;
  }

  close(): void {
    this.#stopReading();
    this.#merge.releaseThrough(Infinity);
  }

  #hear(turn: Turn): void {
    const { hosts, clock, observe, report } = this.#options;
    const host = hosts.get(turn.host);
    clock.witness(turn.t);
    for (const event of turn.events) {
      observe(event);
      this.#merge.add(event);
    }
    if (!host) return;
    for (const each of turn.reports) report(each, host);
    const afterPause = host.paused || Math.min(host.markMs, turn.t - turn.lagMs) <= hosts.resumedMs;
    if (!afterPause) this.#noteLag(turn.lagMs);
    host.hear(turn);
  }

  #noteLag(lagMs: number): void {
    this.maxLagMs = Math.max(this.maxLagMs, lagMs);
    this.#recentLagMs = Math.max(this.#recentLagMs, lagMs);
  }
}
