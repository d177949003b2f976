import type { Timer } from "../actor.ts";
import type { Edge } from "../edge/edge.ts";
import type { Clock } from "./clock.ts";

/** Actors that beat at the same moments, and so share a timer. */
export interface Chorus {
  readonly key: string;
  readonly edges: Set<Pick<Edge, "beat">>;
  timer?: Timer;
}

export class Beats {
  readonly #clock: Clock;
  readonly #choruses = new Map<string, Chorus>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  join(edge: Pick<Edge, "beat">, periodMs: number, phaseMs: number): Chorus {
    const key = `${periodMs} ${phaseMs}`;
    const chorus = this.#choruses.get(key) ?? this.#start(key, periodMs, phaseMs);
    chorus.edges.add(edge);
    return chorus;
  }

  leave(edge: Pick<Edge, "beat">, chorus: Chorus): void {
    chorus.edges.delete(edge);
    if (chorus.edges.size > 0) return;
    chorus.timer?.cancel();
    this.#choruses.delete(chorus.key);
  }

  #start(key: string, periodMs: number, phaseMs: number): Chorus {
    const clock = this.#clock;
    const chorus: Chorus = { key, edges: new Set() };
    const awaitNext = () => {
      const beats = Math.floor((clock.latestMs - phaseMs) / periodMs) + 1;
      chorus.timer = clock.at(Math.ceil(phaseMs + beats * periodMs), beat);
    };
    const beat = () => {
      awaitNext();
      // A copy, since a beat can change who is in the chorus.
      for (const edge of [...chorus.edges]) edge.beat();
    };
    awaitNext();
    this.#choruses.set(key, chorus);
    return chorus;
  }
}
