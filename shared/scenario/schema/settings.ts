/** The `cluster`, `scheduler` and `preemption` sections. A default that depends on another key is in `resolve/`. */
import type * as z from "zod";
import { isMapping } from "../draft.ts";
import * as is from "./fields.ts";
import { placementRule, QueueSettings, queues, RootSettings, resourceLimit } from "./queues.ts";

const TEN_MINUTES_MS = 600_000;

const someMemory = is.memory.refine((mb) => mb !== 0, { error: "must be more than 0" });

const nodeGroupInFull = is.section({
  count: is.count.default(1),
  memory: someMemory.optional(),
  vcores: is.count.optional(),
  rack: is.name.optional(),
  label: is.text.optional(),
  name: is.name.optional(),
});
export type NodeGroup = Partial<z.output<typeof nodeGroupInFull>> & { count: number };

export const NODES_IN_SHORT = /^(\d+)(?: *[x×*] *([\d.]+(?: *[a-z]+)?)(?: *\/ *(\d+))?)?$/i;

const nodeGroupInShort = is.field<NodeGroup>(
  "nodes such as 600x32GB, 600x32GB/16 (vcores), a count, or { count, memory, vcores }",
  (value) => {
    const [, count, memory, vcores] = NODES_IN_SHORT.exec(String(value).trim()) ?? [];
    // 4x8 might mean 8 GB, so the unit is not optional here.
    if (!count || /\d$/.test(memory ?? "")) return undefined;
    return nodeGroupInFull.safeParse({ count: Number(count), memory, vcores: vcores && Number(vcores) }).data;
  },
);

export const nodeGroups = is.list(
  is.chosen<NodeGroup>((input) => (isMapping(input) ? nodeGroupInFull : nodeGroupInShort)),
);

export const cluster = is.section({
  nodes: nodeGroups.optional(),
  nodeSize: is
    .section({ memory: someMemory.optional(), vcores: is.count.optional() }, is.memoryAlone)
    .prefault({}),
  heartbeatMs: is.period.default(1000),
  amHeartbeatMs: is.period.optional(),
  rms: is.countFromOne.refine((rms) => !(rms > 9), { error: "must be at most 9" }).default(1),
  leaseMs: is.period.default(10_000),
  recoveryWaitMs: is.duration.default(10_000),
  nodeExpiryMs: is.period.default(TEN_MINUTES_MS),
  amExpiryMs: is.period.default(TEN_MINUTES_MS),
  allocationExpiryMs: is.period.default(TEN_MINUTES_MS),
  maxAttempts: is.countFromOne.default(2),
  attemptsCeiling: is.countLimit.default(Infinity),
});

export const scheduler = is.section({
  type: is.oneOf("capacity", "fair").default("capacity"),
  resources: is.oneOf("memory", "dominant").default("memory"),
  minAllocation: is
    .section({ memory: is.memory.default(1024), vcores: is.count.default(1) }, is.memoryAlone)
    .prefault({}),
  increment: is
    .section({ memory: someMemory.optional(), vcores: is.countFromOne.optional() }, is.memoryAlone)
    .prefault({}),
  maxAllocation: resourceLimit.prefault({}),
  correctAsks: is.flag.optional(),
  queues: queues.optional(),
  root: RootSettings.prefault({}),
  queueDefaults: QueueSettings.prefault({}),
  placement: is.list(placementRule).prefault([{ queue: "%specified", create: true, otherwise: "reject" }]),
  maxApps: is.countLimit.default(Infinity),
  maxAppPriority: is.countLimit.default(Infinity),
  maxRunningAppsByUser: is.record(is.countLimit).prefault({}),
  defaultMaxRunningAppsByUser: is.countLimit.default(Infinity),
  sharedLabels: is.list(is.name).prefault([]),
  capacity: is
    .section({
      nodeLocalityDelay: is.integer.default(40),
      rackLocalityAdditionalDelay: is.integer.default(-1),
      rackLocalityFullReset: is.flag.default(true),
      assignMultiple: is.flag.default(true),
      maxAssignments: is.countLimit.default(100),
      maxOffSwitchAssignments: is.countLimit.default(1),
      continueLooking: is.flag.default(true),
      legacyQueueMode: is.flag.default(true),
    })
    .prefault({}),
  fair: is
    .section({
      nodeLocalityThreshold: is.number.default(-1),
      rackLocalityThreshold: is.number.default(-1),
      updateIntervalMs: is.period.default(500),
      assignMultiple: is.flag.default(false),
      dynamicMaxAssign: is.flag.default(true),
      maxAssign: is.countLimit.default(Infinity),
      reservableNodes: is.amount.default(0.05),
      reservationThresholdMultiple: is.amount.default(2),
    })
    .prefault({}),
});
export type SchedulerInput = z.output<typeof scheduler>;

export const contract = is.oneOf("strict", "negotiable");

const off = is.flag.default(false);

const hadoopPreemption = is.section({
  totalPerRound: is.amount.default(0.1),
  deadZone: is.amount.default(0.1),
  terminationFactor: is.amount.default(0.2),
  conservativeDrf: off,
  lazy: off,
  selectReserved: off,
  balanceReserved: off,
  balance: is.section({ enabled: off, graceMs: is.duration.default(300_000) }).prefault({}),
  queuePriority: is
    .section({ enabled: off, reservedDelayMs: is.duration.default(60_000), moveReservation: off })
    .prefault({}),
  intraQueue: is
    .section({
      enabled: off,
      minThreshold: is.amount.default(0.5),
      maxAllowable: is.amount.default(0.2),
      order: is.oneOf("userlimit_first", "priority_first").default("userlimit_first"),
      conservativeDrf: is.flag.default(true),
    })
    .prefault({}),
  utilizationThreshold: is.number.default(0.8),
  starvationCheckDelayMs: is.duration.default(10_000),
});

const penalty = is.field<number | "auto">("a duration such as 10s, auto or off", (value) =>
  value === "auto" ? value : value === "off" || value === false ? 0 : is.duration.safeParse(value).data,
);

export const preemption = is.section({
  enabled: is.flag.default(true),
  intervalMs: is.period.default(3000),
  graceMs: is.duration.default(15_000),
  contract: contract.optional(),
  observeOnly: off,
  balanceAfterMs: is.durationOrNever.default(Infinity),
  withinQueue: is.flag.optional(),
  penaltyMs: penalty.default(0),
  hadoop: hadoopPreemption.prefault({}),
});
export type PreemptionInput = z.output<typeof preemption>;
