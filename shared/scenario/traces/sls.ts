/** The jobs of Hadoop's Scheduler Load Simulator. */
import type { TaskGroup } from "../../protocol/work.ts";
import { checkLimit } from "../limits.ts";
import type { Fields } from "./json-records.ts";
import { MAP, REDUCE, reducesAfterMaps, type Trace, type TraceOptions } from "./trace.ts";

const TYPES = ["mapreduce", "stream", "dag"];

export function readSlsRecord(record: Fields, trace: Trace, options: TraceOptions): void {
  const nodes = record.count("num.nodes");
  if (nodes === undefined) readJob(record, trace, options);
  else trace.addNodes(nodes, record.count("num.racks") ?? 1, record.where);
}

function readJob(job: Fields, trace: Trace, { sls }: TraceOptions) {
  const type = (job.text("yarn.sls.am.type") ?? job.text("am.type") ?? "mapreduce").toLowerCase();
  if (!TYPES.includes(type)) throw job.error("am.type", `must be one of ${TYPES.join(", ")}, not ${type}`);
  if (!job.has("job.tasks")) job.missing("job.tasks");
  const [startMs, endMs] = [job.count("job.start.ms") ?? 0, job.number("job.end.ms") ?? 0];
  const copies = Math.max(1, job.number("job.count") ?? 1);
  const id = copies === 1 ? job.text("job.id") : undefined;
  checkLimit("apps", copies, job.where);

  const tasks = merged(job.objects("job.tasks").map((task) => readTask(task, type, trace, sls.task)));
  if (tasks.length === 0 || tasks.some(({ durationMs }) => !(Number(durationMs) > 0))) {
    const example = id ?? `line ${job.where.line}`;
    return trace.tally("job", "left out, as in SLS, for having no tasks or a task with no duration", example);
  }
  // SLS reruns a stream's tasks until the job's time is up.
  if (type === "stream" && endMs > startMs) for (const group of tasks) group.durationMs = endMs - startMs;

  const copy = {
    queue: job.text("job.queue.name") ?? "default",
    user: job.text("job.user") ?? "default",
    atMs: startMs,
    label: job.text("job.label.expression"),
    am: {
      memory: job.count("am.memory-mb") ?? sls.am.memory,
      vcores: job.count("am.vcores") ?? sls.am.vcores,
    },
    tasks: type === "mapreduce" ? reducesAfterMaps(tasks) : tasks,
    recorded: endMs > startMs ? { startMs, endMs, preempted: undefined } : undefined,
  };
  for (let made = 0; made < copies; made++)
    trace.add({ name: id ?? `job_${trace.jobs.length}`, ...copy }, job.where);
}

function readTask(task: Fields, type: string, trace: Trace, size: TraceOptions["sls"]["task"]): TaskGroup {
  const { name, priority } = task.text("container.type")?.toLowerCase() === "reduce" ? REDUCE : MAP;
  const host = task.text("container.host");
  const group: TaskGroup = {
    name,
    count: Math.max(1, task.count("count") ?? 1),
    memory: task.count("container.memory-mb") ?? size.memory,
    vcores: task.count("container.vcores") ?? size.vcores,
    durationMs:
      task.number("container.duration.ms") ??
      task.number("duration.ms") ??
      (task.number("container.end.ms") ?? 0) - (task.number("container.start.ms") ?? 0),
    priority: type === "mapreduce" ? priority : (task.count("container.priority") ?? MAP.priority),
    prefer: host ? trace.preferring(host) : undefined,
  };
  const delayMs = type === "dag" ? task.count("container.request.delay") : undefined;
  if (delayMs) group.atMs = delayMs;
  if (task.has("container.memory") && !task.has("container.memory-mb")) {
    trace.note(
      "container.memory is not read, as in SLS 3.4; the key for a task's size is container.memory-mb.",
    );
  }
  if (task.values["container.execution.type"] === "OPPORTUNISTIC") {
    trace.note("Opportunistic containers are not modelled, and run as guaranteed ones.");
  }
  return group;
}

/** Joins neighbours that are alike. */
function merged(groups: TaskGroup[]): TaskGroup[] {
  const kept: TaskGroup[] = [];
  for (const group of groups) {
    const last = kept.at(-1);
    const isAlike =
      last?.prefer?.[0] === group.prefer?.[0] &&
      (["durationMs", "name", "memory", "vcores", "priority", "atMs"] as const).every(
        (key) => last?.[key] === group[key],
      );
    if (last && isAlike) last.count += group.count;
    else kept.push(group);
  }
  return kept;
}
