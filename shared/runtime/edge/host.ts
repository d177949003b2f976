/** What a runtime gives the edges of its actors. */
import type { Event } from "../../protocol/events.ts";
import type { Address } from "../../protocol/ids.ts";
import type { Message } from "../../protocol/messages.ts";
import type { Journal, Store, Timer } from "../actor.ts";
import type { Edge } from "./edge.ts";
import type { Network } from "./network.ts";
import type { Match, Triggers } from "./triggers.ts";

/** The edge makes a step of each callback that it gives the host, so the host may call back at any moment. */
export interface Host {
  readonly speed: number;
  readonly journal: Journal;
  readonly store: Store;
  /** The faults in force. */
  readonly network: Network;
  readonly triggers: Triggers;
  /** Whether to record messages between our own actors too. */
  readonly recordMessages: boolean;
  /** Whether the peer has no edge of its own, so that this one must act for it. */
  isOutside(peer: Address): boolean;
  /** Whole scenario milliseconds that never go back. */
  now(): number;
  at(atMs: number, callback: () => void, owner: Edge): Timer;
  /** Calls `edge.beat()` once in each period from now on. */
  beatEvery(edge: Edge, periodMs: number): void;
  /** A step's events are all recorded before its first message is transmitted. */
  record(event: Event): void;
  transmit(message: Message): void;
  /**
   * Takes matches to the fault director. Until `proceed` is called, at once or later, the step stays open:
   * its sends wait, the runner's calls join it, and all other input queues behind it.
   */
  matched(matches: readonly Match[], proceed: () => void): void;
  /** The actor ended its own life, and its last sends have left. */
  exited(edge: Edge, code: number): void;
  /** The life that now has a dead actor's address, and so gets the messages that were delayed. */
  successor?(address: Address): Edge | undefined;
}
