import * as z from "zod";
import { type CheckpointCost, OnPreempt } from "../../protocol/work.ts";
import * as is from "./fields.ts";

const onPreempt = is.oneOf(...OnPreempt.options);
const cost = is.section({ saveMs: is.duration, restoreMs: is.duration.default(0) });
const checkpoint = is.chosen<CheckpointCost | false>((input) => (input === false ? z.literal(false) : cost));
const places = is.list(is.name).optional();

export const size = (memory: number) => ({ memory: is.memory.default(memory), vcores: is.count.default(1) });

const taskGroup = is.section({
  name: is.name.optional(),
  count: is.count.default(1),
  ...size(1024),
  durationMs: is.durationOrNever.transform((ms) => (ms === Infinity ? null : ms)),
  priority: is.integer.optional(),
  checkpoint: checkpoint.optional(),
  prefer: places,
  require: places,
  label: is.text.optional(),
  after: is.name.optional(),
  atMs: is.duration.optional(),
  withdrawAtMs: is.duration.optional(),
});

const shellCommand = is.name.transform((line) => ["sh", "-c", line]);
const words = is.list(is.text).refine(({ length }) => length > 0, { error: "must name a program" });

export const app = is.section({
  name: is.name.default("app"),
  count: is.count.default(1),
  everyMs: is.duration.default(0),
  queue: is.name.default("default"),
  user: is.name.default("user"),
  groups: is.list(is.name).optional(),
  atMs: is.duration.default(0),
  priority: is.integer.optional(),
  maxAttempts: is.countFromOne.optional(),
  keepContainers: is.flag.default(false),
  label: is.text.optional(),
  am: is
    .section({
      ...size(1024),
      unmanaged: is.flag.default(false),
      onPreempt: onPreempt.optional(),
      command: is.chosen<string[]>((input) => (Array.isArray(input) ? words : shellCommand)).optional(),
    })
    .prefault({}),
  tasks: is.list(taskGroup).prefault([]),
  recorded: is
    .section({ startMs: is.duration, endMs: is.duration, preempted: is.count.optional() })
    .optional(),
});
export type AppInput = z.output<typeof app>;

export const defaults = is.section({ onPreempt: onPreempt.optional(), checkpoint: checkpoint.optional() });
export type Defaults = z.output<typeof defaults>;

const someBytes = is.memory.refine((mb) => mb !== 0, { error: "must be more than 0" });

/** How SWIM's bytes become tasks. */
export const swim = is.section({
  amMemory: is.memory.default(1024),
  mapMemory: is.memory.default(1024),
  reduceMemory: is.memory.default(2048),
  inputPerMap: someBytes.default(128),
  shufflePerReduce: someBytes.default(1024),
  taskOverheadMs: is.duration.default(10_000),
  throughput: someBytes.default(4),
  users: is.countFromOne.default(8),
  queues: is.list(is.name).optional(),
});
export type SwimModel = z.output<typeof swim>;

/** The sizes that an SLS or Rumen trace leaves out. */
export const sls = is.section({
  am: is.section(size(1024), is.memoryAlone).prefault({}),
  task: is.section(size(1024), is.memoryAlone).prefault({}),
  node: is
    .section({ memory: someBytes.optional(), vcores: is.count.optional() }, is.memoryAlone)
    .prefault({}),
});
export type SlsSizes = z.output<typeof sls>;

/** What a saved list of apps does not say of the cluster that ran them. */
export const savedApps = is.section({
  amMemory: someBytes.default(1024),
  clusterMemory: someBytes.optional(),
});
export type SavedAppsModel = z.output<typeof savedApps>;
