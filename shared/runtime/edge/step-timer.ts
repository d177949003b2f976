import type { Timer } from "../actor.ts";
import type { Edge } from "./edge.ts";
import type { Host } from "./host.ts";
import type { Task } from "./step.ts";

/** An actor's timer. It can still be cancelled while it is overdue, waiting for the actor to be free. */
export class StepTimer implements Timer {
  callback: Task | undefined;
  readonly #edge: Edge;
  readonly #alarm: Timer;

  constructor(host: Host, edge: Edge, atMs: number, callback: Task) {
    this.callback = callback;
    this.#edge = edge;
    this.#alarm = host.at(atMs, this.#ring.bind(this), edge);
  }

  cancel(): void {
    this.callback = undefined;
    this.#alarm.cancel();
  }

  #ring(): void {
    this.#edge.ring(this);
  }
}
