import type { Address } from "../../shared/protocol/ids.ts";
import type { NetworkRule } from "../../shared/runtime/edge/network.ts";
import type { ArmedTrigger } from "../../shared/runtime/edge/triggers.ts";
import type { NodeSpec } from "../../shared/scenario/model.ts";

/** The address under which faults reach the NATS server. */
export const NATS: Address = "nats";

/**
 * A runtime, as the fault director drives it. No method waits: a runtime that needs time for one finishes
 * it before it lets the triggering actor proceed. Each does nothing to an actor that is not there.
 */
export interface Stage {
  /** Whether the actor, or `NATS`, has been started and has not ended. */
  isUp(address: Address): boolean;
  /** The real process that a kill or a pause would hit. */
  pidOf(address: Address): number | undefined;
  /** The other actors that such a kill would end. */
  diesWith(address: Address, daemonOnly: boolean): Address[];
  /** An NM takes the processes that it launched with it, unless `daemonOnly`. An AM's launcher sees it exit. */
  kill(address: Address, daemonOnly: boolean): void;
  /** Starts the next life of an RM, an NM or `NATS`. `kept` follows a `daemonOnly` kill. */
  restart(address: Address, kept: boolean): void;
  pause(address: Address): void;
  resume(address: Address): void;
  addNode(address: Address, node: NodeSpec): void;
  /** Each replaces the whole list, at every edge, those that start later included. */
  setNetwork(rules: readonly NetworkRule[]): void;
  setTriggers(triggers: readonly ArmedTrigger[]): void;
}
