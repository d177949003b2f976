/** The event log: all that the checker, and so every figure, ever learns. Memory is in MB. */
import type { Call } from "./messages.ts";
import type { AppState, FinalStatus, NodeState } from "./records.ts";

export const CONTAINER_STATES = [
  "NEW",
  "ALLOCATED",
  "ACQUIRED",
  "RUNNING",
  "COMPLETED",
  "EXPIRED",
  "RELEASED",
  "KILLED",
] as const;
export type ContainerState = (typeof CONTAINER_STATES)[number];

/** Why an app is waiting. The limits come with `limitMb`. */
export const BLOCK_REASONS = [
  "am-limit",
  "user-am-limit",
  "running-apps",
  "user-running-apps",
  "user-limit",
  "queue-max",
  "penalty",
  "no-node",
  "locality",
  "pace",
  "preemption-off",
  "timeout",
  "at-guarantee",
  "no-victims",
  "dead-zone",
  "budget",
  "idle-resource",
  "awaiting-victims",
  "no-room",
] as const;
export type BlockReason = (typeof BLOCK_REASONS)[number];

/** An app that one of these holds back does not count as active in its queue. */
export const isOverAppCount = (reason: BlockReason | undefined): boolean =>
  reason === "running-apps" || reason === "user-running-apps";

export const NOTICE_REASONS = [
  "guarantee",
  "min-share",
  "balance",
  "priority",
  "within-queue",
  "reservation",
  "with-am",
  "overcommit",
  "injected",
] as const;
export type NoticeReason = (typeof NOTICE_REASONS)[number];

/** An RM that becomes active knows no node, ask, hold, notice or container: it reports each anew. */
export interface RmEvent {
  type: "rm";
  state: "active" | "standby";
  epoch: number;
  /** Which of the scenario's `revisions` is in force; absent for the first settings. Sent again on a refresh. */
  revision?: number | undefined;
}

/** A queue was created on the fly, from its parent's template. */
export interface QueueEvent {
  type: "queue";
  queue: string;
}

/** The RM's journal took a batch of records. */
export interface StoredEvent {
  type: "stored";
  epoch: number;
  sequence: number;
}

export interface NodeEvent {
  type: "node";
  node: string;
  state: NodeState;
  memory: number;
  vcores: number;
  rack: string;
  label: string;
}

/** From SUBMITTED on, the app is stored. A new RM repeats each unfinished app as ACCEPTED. */
export interface AppEvent {
  type: "app";
  app: string;
  name: string;
  queue: string;
  user: string;
  state: AppState;
  finalStatus?: FinalStatus | undefined;
  diagnostics?: string | undefined;
}

/** When an attempt ends, its asks go with it, without `ask` events. */
export interface AttemptEvent {
  type: "attempt";
  app: string;
  attempt: number;
  state: string;
  exit?: number | undefined;
}

/** The `*` row of an ask is now `count`. Each grant that names the ask takes 1 from it, with no event. */
export interface AskEvent {
  type: "ask";
  app: string;
  /** Unique within the app. The AM's own container is `am`. */
  ask: string;
  queue: string;
  label: string;
  memory: number;
  vcores: number;
  count: number;
  /** The container, killed before its AM fetched it, whose unit of demand this gives back. */
  restored?: string | undefined;
}

/** Sent when the reason changes. It holds until the next one, or the app's next grant; `pace`, until its ask's last. */
export interface BlockedEvent {
  type: "blocked";
  app: string;
  reason: BlockReason;
  /** The queue whose setting is the cause, which can be an ancestor of the app's. */
  queue: string;
  /** The partition, unless it is the default one. */
  label?: string | undefined;
  limitMb?: number | undefined;
  /** Only where vcores count. */
  limitVcores?: number | undefined;
  usedMb?: number | undefined;
}

export interface HoldEvent {
  type: "hold";
  hold: number;
  kind: "claim" | "wait" | "reservation";
  state: "placed" | "filled" | "dropped";
  app: string;
  queue: string;
  node: string;
  memory: number;
  vcores: number;
}

/** NEW to RUNNING is a container that a new RM recovered from its NM. */
export interface ContainerEvent {
  type: "container";
  container: string;
  app: string;
  /** The app's name. */
  name: string;
  queue: string;
  node: string;
  memory: number;
  vcores: number;
  am: boolean;
  from: ContainerState;
  to: ContainerState;
  /** On a grant. */
  ask: string | undefined;
  /** On an ending. */
  exit: number | undefined;
}

/** `observed` is a notice that `observeOnly` held back. */
export interface NoticeEvent {
  type: "notice" | "observed";
  container: string;
  reason: NoticeReason;
  contract: "strict" | "negotiable";
  /** The queue that the room is meant for, and the app if the policy has one in mind. */
  for: string | undefined;
  forApp: string | undefined;
  deadline: number;
}

export interface CancelEvent {
  type: "cancel";
  container: string;
  reason: NoticeReason;
  for: string | undefined;
}

/** A notice that stands is now for another claimant. */
export interface ReassignEvent {
  type: "reassign";
  container: string;
  for: string;
  forApp: string;
}

/** From the NM. `refused` is a kill that came before any start; a start that follows is turned away. */
export interface ProcessEvent {
  type: "process";
  container: string;
  app: string;
  node: string;
  memory: number;
  vcores: number;
  state: "started" | "resumed" | "saving" | "saved" | "exited" | "refused";
  /** Absent for an AM or a command. */
  task: string | undefined;
  /** Of the whole task, across containers: resumed from, being saved, saved, or reached at the exit. */
  progressMs: number | undefined;
  /** On an exit: the time that this container spent on saves and its restore. */
  overheadMs: number | undefined;
  exit: number | undefined;
}

/** An NM started a life, or was resized. `kept` says that its containers outlived its last life. */
export interface MachineEvent {
  type: "machine";
  node: string;
  memory: number;
  vcores: number;
  kept: boolean;
  /** At the start of a kept life, the containers that it took over and that take up room. */
  running?: string[] | undefined;
}

/** An NM or AM now obeys this epoch. */
export interface SyncedEvent {
  type: "synced";
  epoch: number;
}

/** One of our AMs learnt how a container ended. */
export interface HeardEvent {
  type: "heard";
  container: string;
  exit: number;
}

/** A lifecycle met an event that it neither takes nor ignores. Always a bug. */
export interface InvalidTransitionEvent {
  type: "invalid-transition";
  machine: string;
  id: string;
  state: string;
  event: string;
}

export interface RefusedEvent {
  type: "refused";
  from: string;
  call: string;
  reason: string;
}

/** Always recorded for outside AMs, otherwise on request. */
export interface MessageEvent {
  type: "message";
  kind: "request" | "reply";
  from: string;
  to: string;
  call: Call;
  n: number;
  fate: "delivered" | "dropped" | "duplicated" | "delayed";
  body?: unknown;
  error?: string | undefined;
}

/** From the client, once the RM has answered a submission. */
export interface SubmitEvent {
  type: "submit";
  app: string;
  name: string;
  tasks: number;
}

export interface FaultEvent {
  type: "fault";
  do: string;
  target: string | string[];
  /** The addresses that the target stood for. */
  actors: string[];
  pid?: number | undefined;
}

/** The runner's first event. */
export interface StartEvent {
  type: "start";
  format: 1;
  mode: "sim" | "run" | "up";
  /** Scenario time for each unit of wall time; 0 when simulated. */
  speed: number;
}

/** An actor's life ended in good order, so none of its events is missing. */
export interface StopEvent {
  type: "stop";
}

/** The runner's last event. */
export interface EndEvent {
  type: "end";
  reason: "finished" | "settled" | "no-progress" | "until" | "interrupted";
  maxLagMs: number;
  /** The indexes of faults whose `at` never came, or whose `when` never matched. */
  unfired: number[];
}

export type EventBody =
  | RmEvent
  | QueueEvent
  | StoredEvent
  | NodeEvent
  | AppEvent
  | AttemptEvent
  | AskEvent
  | BlockedEvent
  | HoldEvent
  | ContainerEvent
  | NoticeEvent
  | CancelEvent
  | ReassignEvent
  | ProcessEvent
  | MachineEvent
  | SyncedEvent
  | HeardEvent
  | InvalidTransitionEvent
  | RefusedEvent
  | MessageEvent
  | SubmitEvent
  | FaultEvent
  | StartEvent
  | StopEvent
  | EndEvent;

export interface Stamp {
  /** Scenario milliseconds. */
  t: number;
  /** The emitter's address. */
  actor: string;
  life: number;
  /** From 1, with no gaps within one life. */
  seq: number;
}

export type Event = EventBody & Stamp;

/** How a fault's `when` and a scenario's `expect.events` pick events. */
export function hasFields(
  event: Event,
  fields: Readonly<Record<string, string | number | boolean>>,
): boolean {
  for (const name in fields) {
    if (event[name as keyof Event] !== fields[name]) return false;
  }
  return true;
}
