import { createMachine, type EventFromLogic } from "xstate";
import { IGNORE, Lifecycle } from "../lifecycle.ts";
import type { AppState } from "../records.ts";

export type RmAppState = AppState | "FINAL_SAVING" | "FINISHING";

/** The first outcome to be decided stands, so a finish can beat a kill and a kill a finish. */
const decided = { END: IGNORE };

const machine = createMachine({
  id: "RMApp",
  types: {} as {
    events: {
      type:
        | "START"
        | "RECOVER"
        | "SAVED"
        | "ACCEPT"
        | "ATTEMPT_REGISTERED"
        | "ATTEMPT_FAILED"
        | "END"
        | "SAVED_FINISHED"
        | "SAVED_FAILED"
        | "SAVED_KILLED"
        | "ATTEMPT_FINISHED";
    };
  },
  initial: "NEW",
  states: {
    NEW: { on: { START: "NEW_SAVING", RECOVER: "ACCEPTED" } },
    NEW_SAVING: { on: { SAVED: "SUBMITTED", END: "FINAL_SAVING" } },
    SUBMITTED: { on: { ACCEPT: "ACCEPTED", END: "FINAL_SAVING" } },
    ACCEPTED: { on: { ATTEMPT_REGISTERED: "RUNNING", ATTEMPT_FAILED: IGNORE, END: "FINAL_SAVING" } },
    RUNNING: { on: { ATTEMPT_FAILED: "ACCEPTED", END: "FINAL_SAVING" } },
    FINAL_SAVING: {
      on: {
        ...decided,
        SAVED: IGNORE,
        ATTEMPT_REGISTERED: IGNORE,
        SAVED_FINISHED: "FINISHING",
        SAVED_FAILED: "FAILED",
        SAVED_KILLED: "KILLED",
      },
    },
    // The outcome is stored, and the AM has yet to exit.
    FINISHING: { on: { ...decided, ATTEMPT_FINISHED: "FINISHED" } },
    FINISHED: {},
    FAILED: {},
    KILLED: {},
  } satisfies Record<RmAppState, unknown>,
});

export type RmAppEvent = EventFromLogic<typeof machine>["type"];

export const appLifecycle = new Lifecycle<RmAppState, RmAppEvent>(machine);
