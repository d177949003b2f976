import { createMachine } from "xstate";
import { IGNORE, Lifecycle } from "../../shared/protocol/lifecycle.ts";

const states = {
  NEW: { on: { INIT: "SCHEDULED" } },
  /** Accepted, and waiting for room. */
  SCHEDULED: { on: { LAUNCH: "RUNNING", KILL: "DONE" } },
  RUNNING: { on: { EXIT: "DONE", KILL: "KILLING" } },
  /** The kill's status is recorded, and the process still holds its room. */
  KILLING: { on: { EXIT: "DONE", KILL: IGNORE } },
  DONE: { on: { KILL: IGNORE } },
} as const;

export type NmContainerState = keyof typeof states;

export const nmContainerLifecycle = new Lifecycle<NmContainerState, "INIT" | "LAUNCH" | "EXIT" | "KILL">(
  createMachine({ id: "NMContainer", initial: "NEW", states }),
);
