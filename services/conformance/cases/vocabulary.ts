/** The pieces that cases are written in. */
import type { Call } from "../../../shared/protocol/messages.ts";
import type { Step, Yaml } from "./case.ts";

export const CANDIDATE = "candidate";
export const AM = `am:${CANDIDATE}`;

/** It never ends by itself, so no case races against it. */
export const ENDLESS = { duration: "forever", checkpoint: { save: "100ms", restore: "20ms" } };
export const BRIEF = { duration: "50ms" };
export const STANDARD_TASKS = 3;

/** The AM's node, which it fills, and room for tasks. */
export const HEAD_NODE = { memory: "3GB", vcores: 4, rack: "r1" };
export const workers = (count: number, memory = "2GB", rack = "r1") => ({ count, memory, vcores: 4, rack });

export const first = (...faults: Yaml[]): Step => ({ faults });
export const on = (when: Yaml, ...faults: Yaml[]): Step => ({ when, faults });

const container = (to: string, nth = 1) => ({ type: "container", name: CANDIDATE, am: false, to, nth });

export const ASKED = { type: "ask", memory: 1024 };
/** Placed, and not yet fetched by the AM. */
export const PLACED = container("ALLOCATED");
/** In a reply that has yet to leave. */
export const FETCHED = container("ACQUIRED");
export const KILLED = container("KILLED");
export const RELEASED = container("RELEASED");
export const COMPLETED = container("COMPLETED");
/** On its NM, before the RM has heard. */
export const STARTED = { type: "process", state: "started", memory: 1024 };
export const SAVING = { type: "process", state: "saving" };
export const SAVED = { type: "process", state: "saved" };
export const NOTICE = { type: "notice" };
export const running = (tasks = STANDARD_TASKS) => container("RUNNING", tasks);
/** Running for long enough that a save is worth its cost. */
export const working = (tasks = STANDARD_TASKS) => ({ ...running(tasks), delay: "300ms" });
export const request = (call: Call) => ({ type: "message", kind: "request", call });
export const reply = (call: Call) => ({ type: "message", kind: "reply", call });

const disturb = (call: Call, only: "request" | "reply", how: Yaml) => ({
  do: "network",
  target: "am",
  call,
  only,
  ...how,
});

export const loseRequest = (call: Call, times = 1) => disturb(call, "request", { drop: 1, times });
export const loseReply = (call: Call, times = 1) => disturb(call, "reply", { drop: 1, times });
export const repeatRequests = (call: Call) => disturb(call, "request", { duplicate: 1 });
export const delayReply = (call: Call) => disturb(call, "reply", { delay: "400ms", times: 1 });

/** Warns the container that the trigger names. The grace is ample on a slow machine too. */
export const warn = (terms: Yaml = {}) => ({ do: "preempt", grace: "3s", contract: "strict", ...terms });
export const KILL = warn({ grace: 0 });
export const crash = (exit: number) => ({ do: "crash", exit });
export const slowSaves = (slow: string) => ({ do: "checkpoint", slow });
export const RESTART_RM = { do: "kill", target: "rm", restartAfter: "10ms" };
/** The shortest lease and node expiry that a live cluster allows. */
export const QUICK_LEASE = { lease: "2s" };
export const QUICK_NODE_EXPIRY = { nodeExpiry: "2s" };
