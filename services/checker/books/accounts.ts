/** The checker's own record of each thing in a run. All of it is plain data, so that it can be saved. */
import type {
  BlockedEvent,
  ContainerState,
  NoticeEvent,
  ProcessEvent,
  Stamp,
} from "../../../shared/protocol/events.ts";
import type { AppState, FinalStatus, NodeState } from "../../../shared/protocol/records.ts";
import type { Resource } from "../../../shared/protocol/resource.ts";
import type { AppSpec, QueueSpec } from "../../../shared/scenario/model.ts";
import type { Histogram } from "../figures/histogram.ts";
import type { PreemptionFigures } from "../summary.ts";

export interface QueueAccount {
  spec: QueueSpec;
  parent: QueueAccount | undefined;
  /** One for each partition that it has used or asked for. */
  portions: Portion[];
  /** The apps that have not ended. */
  apps: Set<AppAccount>;
  /** Of those, the ones that count towards the fair scheduler's shares. */
  runnableApps: number;
  /** How far it is short of the lesser of guarantee and demand, as of `assessedMs`. */
  shortMb: number;
  assessedMs: number;
  shortSinceMs: number;
  /** The least that it has been short since then or since its last grant, and when the shortfall last grew. */
  leastShortMb: number;
  shortGrewMs: number;
  starvedMbMs: number;
  starvedMs: number;
  longestStarvedMs: number;
  lastGrantMs: number;
  /** The start of the last wait that was reported as starvation. */
  starvationMs: number | undefined;
  lastWithdrawalMs: number;
  waits: Histogram;
  preemption: PreemptionFigures;
  claims: Claims;
}

/** The containers that were taken for a queue, and those among them whose room helped no claimant. */
export interface Claims {
  taken: number;
  toDonor: number;
  toOthers: number;
  firstMissMs: number;
  lastMissMs: number;
}

/** A queue's part of one partition. */
export interface Portion {
  label: string;
  used: Resource;
  pending: Resource;
  guarantee: Resource;
}

/** A node as the RM in office sees it. */
export interface NodeAccount {
  name: string;
  state: NodeState;
  label: string;
  size: Resource;
  used: Resource;
  lastOutageMs: number;
  /** Room that preemption freed here and nobody has taken yet, oldest first. */
  vacancies: Vacancy[];
}

/** A node as one life of its NM sees it. */
export interface MachineAccount {
  actor: string;
  life: number;
  /** Whether its containers outlived its last life. */
  kept: boolean;
  /** When it last gained room, which is when a start that it had queued can run. */
  roomMs: number;
  /** In no order. */
  running: ContainerAccount[];
  size: Resource;
  used: Resource;
}

export interface AskAccount extends Resource {
  label: string;
  count: number;
  /** When the units were asked for, oldest first. */
  batches: { sinceMs: number; count: number }[];
}

/** All the time that an app spent waiting for one reason, with the RM's latest figures for it. */
export interface Delay extends Omit<BlockedEvent, "type" | "app"> {
  ms: number;
}

export interface AppAccount {
  id: string;
  name: string;
  user: string;
  spec: AppSpec | undefined;
  /** The root, until the RM names a queue that exists. */
  queue: QueueAccount;
  queueName: string;
  state: AppState;
  finalStatus: FinalStatus;
  diagnostics: string;
  /** The last epoch whose RM reported it. */
  epoch: number | undefined;
  /** Whether its client has had the RM's answer. */
  acknowledged: boolean;
  runnable: boolean;
  submittedMs: number;
  startedMs: number | undefined;
  endedMs: number | undefined;
  attempts: number;
  attemptLive: boolean;

  asks: Map<string, AskAccount>;
  usedMb: number;
  pendingMb: number;
  containers: number;
  taskContainers: number;
  /** Its last grant, ask or ending. */
  lastChangeMs: number;
  lastWithdrawalMs: number;
  blocked: { delay: Delay; sinceMs: number } | undefined;
  delays: Delay[];

  tasks: { total: number; done: number };
  /** A bit for each finished task, since one can finish twice. */
  doneBits: Map<number | string, number>;
  checkpoints: Map<string, Checkpoint> | undefined;

  preemption: PreemptionFigures;
  firstTaken: string | undefined;
  negotiableNotices: number;
  /** What it gave up unasked under a negotiable notice, and how much of that no cancel has used up. */
  offers: ContainerAccount[];
  offeredMb: number;
  /** The taking of its AM, which its other containers are part of. */
  amTaking: Taking | undefined;
  amKilledMs: number | undefined;
  churn: Churn;
}

/** What the newest container to save a task is known to have stored. */
export interface Checkpoint {
  serial: number;
  floorMs: number;
  node: string;
}

/** An app's losses since demand last changed. */
export interface Churn {
  calm: number;
  peakDemandMb: number;
  levelMb: number;
  regained: boolean;
  cycles: number;
}

/** One container, joined by id from what the RMs, its NM and its AM say of it. */
export interface ContainerAccount extends Resource {
  id: string;
  app: AppAccount;
  am: boolean;
  /** Counts the grants; 0 if the RM in office did not make this one. */
  serial: number;
  node: NodeAccount;
  state: ContainerState;
  grantedMs: number | undefined;
  waitedMs: number;
  endedMs: number | undefined;
  /** The latest. Each RM can end it once. */
  ending: Ending | undefined;
  heardExit: number | undefined;

  /** Set from its start to its exit. */
  machine: MachineAccount | undefined;
  started: Start | undefined;
  /** The NM's `exited` or `refused`. */
  gone: Exit | undefined;
  /** The progress that an acknowledged checkpoint promises this container, until it has resumed. */
  promisedMs: number;
  resumedMs: number;
  savedMs: number;
  /** When that was stored. */
  lastSaveMs: number | undefined;

  fate: Fate | undefined;
  retired: boolean;
}

export interface Ending {
  state: ContainerState;
  exit: number | undefined;
  earlier: Ending | undefined;
}

// Only this much is kept of an NM's events, so that the rest can die young.
type Start = Pick<ProcessEvent & Stamp, "t" | "life" | "node" | "task">;
type Exit = Pick<ProcessEvent & Stamp, "t" | "life" | "node" | "state" | "exit" | "progressMs">;

/** What preemption did to a container. */
export interface Fate {
  /** The notice in force, if any. */
  open: Warning | undefined;
  warnings: Warning[];
  /** `collateral` is a container that was never warned, and died because its AM was taken. */
  outcome: "yielded" | "substituted" | "killed" | "collateral" | undefined;
  /** The notice that the outcome answers: for a substitute, another container's. */
  cause: Warning | undefined;
  vacant: boolean;
  /** Who got its room. */
  heir: { name: string; queue: string; t: number; claimant: boolean } | undefined;
  useless: boolean;
  workSettled: boolean;
}

export interface Standing {
  path: string;
  usedMb: number;
  guaranteeMb: number;
}

export interface Warning {
  notice: NoticeEvent & Stamp;
  /** Whom the room is meant for: as the notice says, until it is reassigned. */
  for: string | undefined;
  forApp: string | undefined;
  /** When that was, and to which app. */
  reassigned: { t: number; name: string } | undefined;
  taking: Taking;
  /** The two branches below the queues' common ancestor, at the time of the notice. */
  donor: Standing;
  claimant: Standing | undefined;
  cancelledMs: number | undefined;
}

/** Containers that are judged together: one alone, or an AM and all of its app. */
export interface Taking {
  /** Members that are still warned, or whose room is still free. */
  undecided: number;
  justified: boolean;
  wasted: ContainerAccount[];
}

export interface Vacancy {
  container: ContainerAccount;
  fate: Fate;
  cause: Warning;
  /** What is left of it. */
  memory: number;
}
