/** The fields by which each type of event can be picked. It loads no schema, to keep start-up quick. */

import {
  BLOCK_REASONS,
  CONTAINER_STATES,
  type EventBody,
  NOTICE_REASONS,
  type Stamp,
} from "../../protocol/events.ts";
import type { AttemptState } from "../../protocol/lifecycles/attempt.ts";
import { APP_STATES, FINAL_STATUSES, NODE_STATES } from "../../protocol/states.ts";
import { type KeysOf, words } from "./shapes.ts";

type Body<Type, Each = EventBody> = Each extends { type: infer Own }
  ? Type extends Own
    ? Each
    : never
  : never;
/** Lists and bodies never equal a pattern's value. */
type Unmatchable = "type" | "actors" | "running" | "unfired" | "body";
type Matchable<Type> = Type extends "attempt"
  ? Omit<Body<Type>, Unmatchable | "state"> & { state: AttemptState }
  : Omit<Body<Type>, Unmatchable>;

export const CALL = words(
  "registerApplicationMaster",
  "allocate",
  "finishApplicationMaster",
  "registerNodeManager",
  "nodeHeartbeat",
  "unRegisterNodeManager",
  "getNewApplication",
  "submitApplication",
  "getApplicationReport",
  "getApplications",
  "getClusterNodes",
  "getCluster",
  "forceKillApplication",
  "failApplicationAttempt",
  "updateNodeResource",
  "decommissionNode",
  "recommissionNode",
  "refreshQueues",
  "preemptContainers",
  "startContainers",
  "stopContainers",
  "getContainerStatuses",
  "checkpointContainer",
  "setNodeHealth",
  "impairCheckpoints",
  "crashContainer",
);
export const APP_STATE = words(...APP_STATES);
export const FINAL_STATUS = words(...FINAL_STATUSES);
export const MODE = words("sim", "run", "up");
export const END_REASONS = ["finished", "settled", "no-progress", "until", "interrupted"] as const;

const [text, number, flag] = ["text", "number", "flag"] as const;
const size = { memory: number, vcores: number };
const state = words(...CONTAINER_STATES);
const cancel = { container: text, reason: words(...NOTICE_REASONS), for: text };
const notice = { ...cancel, contract: words("strict", "negotiable"), forApp: text, deadline: number };

export const STAMP_FIELDS = { t: number, actor: text, life: number, seq: number } satisfies KeysOf<Stamp>;

export const EVENT_FIELDS = {
  container: {
    container: text,
    app: text,
    name: text,
    queue: text,
    node: text,
    ...size,
    am: flag,
    from: state,
    to: state,
    ask: text,
    exit: number,
  },
  notice,
  observed: notice,
  cancel,
  reassign: { container: text, for: text, forApp: text },
  process: {
    container: text,
    app: text,
    node: text,
    ...size,
    state: words("started", "resumed", "saving", "saved", "exited", "refused"),
    task: text,
    progressMs: number,
    overheadMs: number,
    exit: number,
  },
  app: {
    app: text,
    name: text,
    queue: text,
    user: text,
    state: APP_STATE,
    finalStatus: FINAL_STATUS,
    diagnostics: text,
  },
  attempt: {
    app: text,
    attempt: number,
    state: words(
      "NEW",
      "SCHEDULED",
      "ALLOCATED_SAVING",
      "LAUNCHED_UNMANAGED_SAVING",
      "ALLOCATED",
      "LAUNCHED",
      "RUNNING",
      "FINISHING",
      "FINISHED",
      "FAILED",
      "KILLED",
    ),
    exit: number,
  },
  ask: { app: text, ask: text, queue: text, label: text, ...size, count: number, restored: text },
  blocked: {
    app: text,
    reason: words(...BLOCK_REASONS),
    queue: text,
    label: text,
    limitMb: number,
    limitVcores: number,
    usedMb: number,
  },
  hold: {
    hold: number,
    kind: words("claim", "wait", "reservation"),
    state: words("placed", "filled", "dropped"),
    app: text,
    queue: text,
    node: text,
    ...size,
  },
  node: {
    node: text,
    state: words(...NODE_STATES),
    ...size,
    rack: text,
    label: text,
  },
  message: {
    kind: words("request", "reply"),
    from: text,
    to: text,
    call: CALL,
    n: number,
    fate: words("delivered", "dropped", "duplicated", "delayed"),
    error: text,
  },
  rm: { state: words("active", "standby"), epoch: number, revision: number },
  queue: { queue: text },
  stored: { epoch: number, sequence: number },
  machine: { node: text, ...size, kept: flag },
  synced: { epoch: number },
  heard: { container: text, exit: number },
  "invalid-transition": { machine: text, id: text, state: text, event: text },
  refused: { from: text, call: text, reason: text },
  submit: { app: text, name: text, tasks: number },
  fault: { do: text, target: text, pid: number },
  start: { format: number, mode: MODE, speed: number },
  stop: {},
  end: { reason: words(...END_REASONS), maxLagMs: number },
} satisfies { [Type in EventBody["type"]]: KeysOf<Matchable<Type>> };
