import type { Event } from "../../../shared/protocol/events.ts";
import type { Address } from "../../../shared/protocol/ids.ts";
import type { FaultAction, Target } from "../../../shared/scenario/model.ts";
import type { Stage } from "../stage.ts";
import type { TimedCaller } from "../timed-caller.ts";
import type { Roster } from "./roster.ts";

export type Action<Do extends FaultAction["do"]> = Extract<FaultAction, { do: Do }>;

/** The event that triggered a fault. A timed fault has none. */
export type Cause = Event | undefined;

/** What the director lends to those who carry a fault out. */
export interface Scene {
  readonly stage: Stage;
  readonly roster: Roster;
  readonly caller: TimedCaller;
  /** Logs a fault, or its end. It comes before the deed. */
  announce(what: string, target: Target | Target[], actors: Address[], pid?: number): void;
  /** Keeps the run going until then, unless the delay is infinite. */
  later(delayMs: number, callback?: () => void): void;
}
