/**
 * The one model that every scenario, Hadoop file and trace is read into, with each default filled in.
 * It is plain data. Memory is in MB, time in ms, and "no limit" or "never" is Infinity.
 */
import type { Resource } from "../protocol/resource.ts";
import type { OnPreempt, TaskGroup } from "../protocol/work.ts";

export interface Scenario extends Settings {
  name: string;
  description: string | undefined;
  seed: number;
  untilMs: number | undefined;
  nodes: NodeSpec[];
  /** In order of submission, with unique names. */
  apps: AppSpec[];
  faults: Fault[];
  expect: Expectations | undefined;
  /** Where each setting came from, by its path here, such as `preemption.graceMs` or `root.a.userLimitFactor`. */
  sources: Record<string, Source>;
  /** What the user should know of how the input was read. */
  notes: string[];
  /** Where the `traced` apps came from, so that a saved scenario can name the trace rather than list them. */
  trace?: TraceOrigin;
}

export interface TraceOrigin {
  /** Absolute paths. */
  files: string[];
  apps: number;
  /** The scenario keys that say how it is read, as they were written. */
  settings: Record<string, unknown>;
}

/** All that an RM needs. */
export interface Settings extends Revision {
  /** `planned`, `hadoop`, or the absolute path of a module. */
  policy: string;
  notices: "full" | "hadoop";
  cluster: ClusterSettings;
  /** What each `refresh` fault switches to. */
  revisions: Revision[];
}

/** The settings that a refresh can change. */
export interface Revision {
  scheduler: SchedulerSettings;
  preemption: PreemptionSettings;
}

export interface Source {
  key: string;
  file: string;
  line: number | undefined;
}

export interface ClusterSettings {
  heartbeatMs: number;
  amHeartbeatMs: number;
  rms: number;
  leaseMs: number;
  /** How long a new RM places nothing, so that nodes can report what they run. */
  recoveryWaitMs: number;
  nodeExpiryMs: number;
  amExpiryMs: number;
  allocationExpiryMs: number;
  /** The default for an app. */
  maxAttempts: number;
  /** The most that an app may ask for. */
  attemptsCeiling: number;
}

export interface NodeSpec extends Resource {
  name: string;
  /** With its leading slash. */
  rack: string;
  label: string;
}

export interface SchedulerSettings {
  type: "capacity" | "fair";
  /** Under `memory`, vcores block nothing. */
  resources: "memory" | "dominant";
  minAllocation: Resource;
  /** Asks are rounded up to a multiple of this. */
  increment: Resource;
  /** The largest node caps it too. */
  maxAllocation: Resource;
  /** Whether an ask's count is lowered by the grants that its AM has yet to fetch (YARN-11702). */
  correctAsks: boolean;
  root: QueueSpec;
  /** Tried in order; an app that none places is rejected. */
  placement: PlacementRule[];
  maxApps: number;
  maxAppPriority: number;
  maxRunningAppsByUser: Record<string, number>;
  defaultMaxRunningAppsByUser: number;
  /** Labels whose idle room unlabelled asks may borrow. */
  sharedLabels: string[];
  capacity: CapacityTuning;
  fair: FairTuning;
}

/** The delays serve both policies; the rest only `hadoop`. */
export interface CapacityTuning {
  nodeLocalityDelay: number;
  rackLocalityAdditionalDelay: number;
  rackLocalityFullReset: boolean;
  assignMultiple: boolean;
  maxAssignments: number;
  maxOffSwitchAssignments: number;
  continueLooking: boolean;
  /** Leaves a guarantee that is above its queue's maximum as it is. */
  legacyQueueMode: boolean;
}

/** The thresholds serve both policies; the rest only `hadoop`. */
export interface FairTuning {
  nodeLocalityThreshold: number;
  rackLocalityThreshold: number;
  updateIntervalMs: number;
  assignMultiple: boolean;
  dynamicMaxAssign: boolean;
  maxAssign: number;
  reservableNodes: number;
  reservationThresholdMultiple: number;
}

/** A quantity of each resource. A percent is of the parent's like figure (capacity) or of the cluster (fair). */
export type Quota = Record<keyof Resource, { unit: "percent" | "weight" | "absolute"; value: number }>;

export interface QueueSpec {
  name: string;
  path: string;
  /** A parent may have no children yet. */
  leaf: boolean;
  children: QueueSpec[];
  /** The settings, with no name or path, of a leaf created below this queue on the fly. */
  template: QueueSpec | undefined;
  /** Capacity scheduler, by partition. A missing entry is no guarantee. */
  capacity: Record<string, Quota>;
  /** By partition. A missing entry is the parent's maximum. */
  max: Record<string, Quota>;
  /** Fair scheduler. */
  weight: number;
  min: Resource;
  /** A leaf's apps go `fifo`, `fair` or `drf`; a capacity parent's children by (priority-)utilization. */
  order: "fifo" | "fair" | "drf" | "utilization" | "priority-utilization";
  sizeBasedWeight: boolean;
  priority: number;
  stopped: boolean;
  /** Who may submit here or below; undefined is everyone. A grant on any ancestor suffices. */
  submitters: { users: string[]; groups: string[] } | undefined;
  /** `*` stands for every label. */
  labels: string[];
  defaultLabel: string;
  maxAllocation: Resource;
  userLimitFactor: number;
  minUserLimitPercent: number;
  userWeights: Record<string, number>;
  maxAmShare: number;
  /** Undefined is the queue's share of the scheduler's `maxApps`. */
  maxApps: number | undefined;
  maxRunningApps: number;
  defaultAppPriority: number;
  /** Inheritance is already applied, here and below. */
  preemptable: boolean;
  preemptableWithin: boolean;
  amPreemptable: boolean;
  minShareTimeoutMs: number;
  fairShareTimeoutMs: number;
  fairShareThreshold: number;
}

/** One rule for both capacity's queue mappings and fair's placement policy. */
export interface PlacementRule {
  /** Absent, the rule is for everyone. */
  user?: string;
  group?: string;
  /** Only for apps of this name. */
  app?: string;
  /** Only for apps that asked for this queue. */
  requested?: string;
  /**
   * A leaf's name or path, with `%specified`, `%user`, `%primary_group`, `%secondary_group` or `%application`;
   * null rejects.
   */
  queue: string | null;
  /** Whether a missing queue is created, if its parent has a template. */
  create: boolean;
  /** False creates only the leaf, never a missing parent. */
  createParents?: boolean;
  /** What happens when the queue does not exist or is no leaf. */
  otherwise: "skip" | "reject";
}

export interface PreemptionSettings {
  enabled: boolean;
  intervalMs: number;
  graceMs: number;
  contract: "strict" | "negotiable";
  observeOnly: boolean;
  balanceAfterMs: number;
  withinQueue: boolean;
  /** 0 is off. */
  penaltyMs: number | "auto";
  hadoop: HadoopPreemption;
}

export interface HadoopPreemption {
  totalPerRound: number;
  deadZone: number;
  terminationFactor: number;
  conservativeDrf: boolean;
  lazy: boolean;
  selectReserved: boolean;
  balanceReserved: boolean;
  balance: { enabled: boolean; graceMs: number };
  queuePriority: { enabled: boolean; reservedDelayMs: number; moveReservation: boolean };
  intraQueue: {
    enabled: boolean;
    minThreshold: number;
    maxAllowable: number;
    order: "userlimit_first" | "priority_first";
    conservativeDrf: boolean;
  };
  /** Fair scheduler. */
  utilizationThreshold: number;
  starvationCheckDelayMs: number;
}

export interface AppSpec {
  name: string;
  /** As the user gave it: the RM's placement rules decide. */
  queue: string;
  user: string;
  groups: string[];
  atMs: number;
  priority: number | undefined;
  maxAttempts: number | undefined;
  keepContainers: boolean;
  label: string | undefined;
  am: Resource & { unmanaged: boolean; onPreempt: OnPreempt; command: string[] | undefined };
  tasks: TaskGroup[];
  /** What the trace says really happened, on the scenario's clock. */
  recorded: { startMs: number; endMs: number; preempted: number | undefined } | undefined;
  traced?: true;
}

/** Fires on the `nth` event whose fields equal those in `match`, or `delayMs` after it. */
export interface Trigger {
  match: Record<string, string | number | boolean>;
  nth: number;
  /** Events count only once this earlier fault, numbered from 1, has fired. */
  after?: number | undefined;
  delayMs: number;
}

/**
 * `rm` (the active one), `rm:2`, `nm:n3`, `am:etl`, `nats`, or a bare `nm` or `am`: under a trigger the one
 * that the event names, otherwise all of them.
 */
export type Target = string;

export type Fault = FaultAction & ({ atMs: number; when?: undefined } | { when: Trigger; atMs?: undefined });

export type FaultAction =
  | { do: "kill"; target: Target; restartAfterMs: number | undefined; daemonOnly: boolean }
  | { do: "pause"; target: Target; forMs: number }
  /** Cuts the targets off from everyone else, or only from `from`. `oneWay` cuts only that direction. */
  | {
      do: "partition";
      target: Target[];
      from: Target[] | undefined;
      oneWay: "in" | "out" | undefined;
      forMs: number;
    }
  | {
      do: "network";
      target: Target[] | undefined;
      call: string | undefined;
      only: "request" | "reply" | undefined;
      drop: number;
      duplicate: number;
      delayMs: number;
      /** A further random delay of up to this, which reorders. */
      jitterMs: number;
      /** Acts on only this many messages. */
      times?: number | undefined;
      forMs: number;
    }
  | { do: "checkpoint"; target: Target; slowMs: number; fail: boolean; forMs: number }
  | { do: "unhealthy"; target: Target; forMs: number }
  | {
      do: "resize";
      target: Target;
      memory: number | undefined;
      vcores: number | undefined;
      timeoutMs: number;
    }
  | { do: "add"; nodes: NodeSpec[] }
  | { do: "decommission"; target: Target; timeoutMs: number }
  | { do: "recommission"; target: Target }
  | { do: "refresh"; revision: number }
  | { do: "killApp"; target: Target }
  /** Ends the triggering event's container as if its process had failed. */
  | { do: "crash"; exit: number }
  /** With no target, takes the triggering event's container. */
  | {
      do: "preempt";
      target: Target | undefined;
      count: number;
      am: boolean;
      graceMs: number | undefined;
      contract: "strict" | "negotiable" | undefined;
      cancelAfterMs: number | undefined;
    };

export interface Expectations {
  /** Shaped like the summary. Each leaf is a value or `{ min, max }`. */
  summary: Record<string, unknown>;
  events: EventExpectation[];
}

export interface EventExpectation {
  match: Record<string, string | number | boolean>;
  /** Of the matching events between `afterMs` and `beforeMs`. */
  count: { min: number; max: number };
  afterMs: number;
  beforeMs: number;
}
