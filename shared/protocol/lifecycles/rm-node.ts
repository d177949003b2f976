import { createMachine, type EventFromLogic } from "xstate";
import { IGNORE, Lifecycle } from "../lifecycle.ts";
import type { NodeState } from "../records.ts";

const departures = {
  EXPIRE: "LOST",
  REBOOTING: "REBOOTED",
  DECOMMISSION: "DECOMMISSIONED",
  SHUTDOWN: "SHUTDOWN",
};

/** The four final states end this record of the node. An NM that comes back gets a new one. */
const machine = createMachine({
  id: "RMNode",
  types: {} as {
    events: {
      type: "HEALTHY" | "UNHEALTHY" | "DRAIN" | "RECOMMISSION" | keyof typeof departures;
    };
  },
  initial: "NEW",
  states: {
    NEW: { on: { HEALTHY: "RUNNING", UNHEALTHY: "UNHEALTHY" } },
    RUNNING: {
      on: {
        HEALTHY: IGNORE,
        UNHEALTHY: "UNHEALTHY",
        DRAIN: "DECOMMISSIONING",
        RECOMMISSION: IGNORE,
        ...departures,
      },
    },
    UNHEALTHY: {
      on: {
        HEALTHY: "RUNNING",
        UNHEALTHY: IGNORE,
        DRAIN: "DECOMMISSIONING",
        RECOMMISSION: IGNORE,
        ...departures,
      },
    },
    DECOMMISSIONING: {
      on: { HEALTHY: IGNORE, UNHEALTHY: IGNORE, DRAIN: IGNORE, RECOMMISSION: "RUNNING", ...departures },
    },
    DECOMMISSIONED: {},
    LOST: {},
    REBOOTED: {},
    SHUTDOWN: {},
  } satisfies Record<NodeState, unknown>,
});

export type RmNodeEvent = EventFromLogic<typeof machine>["type"];

export const rmNodeLifecycle = new Lifecycle<NodeState, RmNodeEvent>(machine);
