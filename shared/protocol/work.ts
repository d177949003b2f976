/** What a container runs. */
import * as z from "zod";

const milliseconds = z.number().nonnegative();

export const CheckpointCost = z.object({ saveMs: milliseconds, restoreMs: milliseconds });
export type CheckpointCost = z.infer<typeof CheckpointCost>;

export const OnPreempt = z.enum(["ignore", "release", "checkpoint", "adaptive"]);
export type OnPreempt = z.infer<typeof OnPreempt>;

/** Identical tasks. Task `i` of the group at index `g` is named `g.i`, both from 0. */
export const TaskGroup = z.object({
  name: z.string().optional(),
  count: z.int().nonnegative(),
  memory: z.int().nonnegative().describe("MB"),
  vcores: z.int().nonnegative(),
  durationMs: milliseconds.nullable().describe("null runs for ever"),
  priority: z.int().optional().describe("A lower number is served first"),
  checkpoint: CheckpointCost.optional().describe("A task without it cannot save"),
  prefer: z.array(z.string()).optional().describe("Hosts, or racks such as /r1"),
  require: z.array(z.string()).optional().describe("Hosts or racks; nowhere else will do"),
  label: z.string().optional(),
  after: z.string().optional().describe("Start once every group of this name is done"),
  atMs: milliseconds.optional().describe("Start this long after the app's submission"),
  withdrawAtMs: milliseconds.optional().describe("Give up the tasks that have no container by then"),
});
export type TaskGroup = z.infer<typeof TaskGroup>;

export const HostRack = z.object({ host: z.string(), rack: z.string() });

/** The workload that an AM is to carry out. */
export const Job = z.object({
  name: z.string(),
  onPreempt: OnPreempt,
  heartbeatMs: z.number().positive(),
  submittedMs: milliseconds,
  tasks: z.array(TaskGroup).describe("With none, the AM stays until the run ends"),
  // A list, because libraries drop or rename a key such as `__proto__`.
  racks: z.array(HostRack).describe("The rack of each host that a task names"),
});
export type Job = z.infer<typeof Job>;

export const TaskWork = z.object({
  kind: z.literal("task"),
  task: z.string().max(200).describe("Names the task within its app; its checkpoint is stored under this"),
  durationMs: milliseconds.nullable().describe("null runs for ever"),
  checkpoint: CheckpointCost.optional(),
  resume: z.boolean().optional().describe("false skips the search for a checkpoint"),
});
export type TaskWork = z.infer<typeof TaskWork>;

export const AmWork = z.object({ kind: z.literal("am"), job: Job });
export type AmWork = z.infer<typeof AmWork>;

export const CommandWork = z.object({
  kind: z.literal("command"),
  command: z.string().describe("A shell command. Only an NM started with --allow-exec runs it"),
  environment: z.record(z.string(), z.string()),
  files: z.array(z.object({ name: z.string(), url: z.string(), archive: z.boolean() })),
  credentials: z.string().optional().describe("Hadoop's token file for the process, in base64"),
});
export type CommandWork = z.infer<typeof CommandWork>;

export const Work = z.discriminatedUnion("kind", [TaskWork, AmWork, CommandWork]);
export type Work = z.infer<typeof Work>;
