import { createMachine, type EventFromLogic } from "xstate";
import { IGNORE, Lifecycle } from "../lifecycle.ts";

const endings = { FAIL: "FAILED", KILL: "KILLED" };

/** The store's answer and the NM's can arrive after the attempt has ended. */
const lateNews = { SAVED: IGNORE, LAUNCHED: IGNORE };

const states = {
  NEW: { on: { SCHEDULE: "SCHEDULED", UNMANAGED: "LAUNCHED_UNMANAGED_SAVING", RECOVER: "LAUNCHED" } },
  SCHEDULED: { on: { CONTAINER_ALLOCATED: "ALLOCATED_SAVING", KILL: "KILLED" } },
  // The NM is asked to start the AM only once the attempt is stored.
  ALLOCATED_SAVING: { on: { SAVED: "ALLOCATED", ...endings } },
  LAUNCHED_UNMANAGED_SAVING: { on: { SAVED: "LAUNCHED", ...endings } },
  // The AM's register can overtake the NM's answer.
  ALLOCATED: { on: { LAUNCHED: "LAUNCHED", REGISTERED: "RUNNING", ...endings } },
  LAUNCHED: { on: { REGISTERED: "RUNNING", ...endings } },
  RUNNING: { on: { LAUNCHED: IGNORE, UNREGISTERED: "FINISHING", ...endings } },
  FINISHING: { on: { LAUNCHED: IGNORE, FAIL: "FINISHED", KILL: "FINISHED" } },
  FINISHED: { on: { LAUNCHED: IGNORE } },
  FAILED: { on: lateNews },
  KILLED: { on: lateNews },
};

const machine = createMachine({
  id: "RMAppAttempt",
  types: {} as {
    events: {
      type:
        | "SCHEDULE"
        | "UNMANAGED"
        | "RECOVER"
        | "CONTAINER_ALLOCATED"
        | "SAVED"
        | "LAUNCHED"
        | "REGISTERED"
        | "UNREGISTERED"
        | "FAIL"
        | "KILL";
    };
  },
  initial: "NEW",
  states,
});

export type AttemptState = keyof typeof states;
export type AttemptEventType = EventFromLogic<typeof machine>["type"];

export const attemptLifecycle = new Lifecycle<AttemptState, AttemptEventType>(machine);
