import { type Address, roleOf } from "../../protocol/ids.ts";
import type { Message } from "../../protocol/messages.ts";
import type { Edge } from "../edge/edge.ts";
import type { Chorus } from "./beats.ts";
import type { Clock } from "./clock.ts";
import type { Route } from "./codec.ts";
import type { Outbox } from "./outbox.ts";
import type { Receiver } from "./transport.ts";

/** What the actors of one host share. */
export interface Home {
  readonly clock: Clock;
  readonly outbox: Outbox;
  /** A message has come that does not say when it was due, and so from no host of ours. */
  heardStranger(from: Address): void;
  failed(error: unknown): void;
}

/** One life of an actor in a live host. */
export class Resident implements Receiver {
  readonly edge: Edge;
  readonly #home: Home;
  chorus: Chorus | undefined;
  standby: boolean;

  constructor(edge: Edge, home: Home) {
    this.edge = edge;
    this.#home = home;
    this.standby = roleOf(edge.address) === "rm";
  }

  receive(message: Message, sentMs: number | undefined, dueMs: number | undefined): void {
    const home = this.#home;
    if (dueMs === undefined) home.heardStranger(message.from);
    if (sentMs !== undefined) home.clock.witness(sentMs);
    try {
      this.edge.receive(message);
    } catch (error) {
      home.failed(error);
    }
    if (dueMs !== undefined) home.clock.noteLag(dueMs);
  }

  refuse({ from, call }: Route, reason: string, answer: () => void): void {
    if (this.standby) return;
    const { edge } = this;
    edge.run(() => {
      edge.log.warn({ from, call, reason }, "refused a message");
      edge.emit({ type: "refused", from, call, reason });
      edge.onRelease(() => this.#home.outbox.release(answer));
    });
  }
}
