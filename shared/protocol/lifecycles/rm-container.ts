import { createMachine, type EventFromLogic } from "xstate";
import type { ContainerState } from "../events.ts";
import { IGNORE, Lifecycle } from "../lifecycle.ts";

/** What can still reach a container that the RM itself has ended: the first ending is final. */
const lateNews = { LAUNCHED: IGNORE, FINISHED: IGNORE, RELEASED: IGNORE };

/** The RM's record of one container. A reservation is a hold in the ledger, not a state here. */
const machine = createMachine({
  id: "RMContainer",
  types: {} as {
    events: {
      type: "START" | "RECOVER" | "ACQUIRED" | "LAUNCHED" | "FINISHED" | "RELEASED" | "KILL" | "EXPIRE";
    };
  },
  initial: "NEW",
  states: {
    // A new RM learns of containers that are running, have already ended, or are lost.
    NEW: { on: { START: "ALLOCATED", RECOVER: "RUNNING", FINISHED: "COMPLETED", KILL: "KILLED" } },
    // An AM cannot know this id yet, so a release is only a guess.
    ALLOCATED: { on: { ACQUIRED: "ACQUIRED", KILL: "KILLED", RELEASED: IGNORE } },
    ACQUIRED: {
      on: {
        LAUNCHED: "RUNNING",
        FINISHED: "COMPLETED",
        RELEASED: "RELEASED",
        KILL: "KILLED",
        EXPIRE: "EXPIRED",
      },
    },
    RUNNING: { on: { LAUNCHED: IGNORE, FINISHED: "COMPLETED", RELEASED: "RELEASED", KILL: "KILLED" } },
    COMPLETED: { on: { FINISHED: IGNORE, RELEASED: IGNORE } },
    EXPIRED: { on: lateNews },
    RELEASED: { on: lateNews },
    // ACQUIRED is no event here: a killed container has left the list awaiting its AM (YARN-1408).
    KILLED: { on: lateNews },
  } satisfies Record<ContainerState, unknown>,
});

export type RmContainerEvent = EventFromLogic<typeof machine>["type"];

export const rmContainerLifecycle = new Lifecycle<ContainerState, RmContainerEvent>(machine);
