/** Rumen's digest of MapReduce job history. As in SLS, each task is its last attempt, at the default size. */
import type { TaskGroup } from "../../protocol/work.ts";
import type { Fields } from "./json-records.ts";
import { MAP, NO_WORK, REDUCE, reducesAfterMaps, type Trace, type TraceOptions } from "./trace.ts";

export function readRumenJob(job: Fields, trace: Trace, { sls }: TraceOptions): void {
  const name = job.text("jobID") ?? job.missing("jobID");
  const [startMs, endMs] = [job.number("submitTime") ?? -1, job.number("finishTime") ?? -1];
  trace.isDated = true;

  const read = (key: string, phase: typeof MAP | typeof REDUCE) =>
    job.objects(key).map((task): TaskGroup | undefined => {
      const attempt = task.objects("attempts").at(-1);
      if (!attempt) return undefined;
      const durationMs = spanOf(attempt) ?? spanOf(task);
      if (durationMs === undefined)
        trace.tally("task", "with no recorded times will end at once", task.text("taskID"));
      const { memory, vcores } = sls.task;
      const group: TaskGroup = {
        name: phase.name,
        count: 1,
        memory,
        vcores,
        durationMs: durationMs ?? 0,
        priority: phase.priority,
      };
      const host = attempt.text("hostName");
      if (host) group.prefer = trace.preferring(host);
      return group;
    });
  const all = [...read("mapTasks", MAP), ...read("reduceTasks", REDUCE)];
  const tasks = all.filter((task) => task !== undefined);

  if (startMs < 0) trace.tally("job", "left out for having no submitTime", name);
  else if (tasks.length < all.length)
    trace.tally("job", "left out, as in SLS, for a task with no attempt", name);
  else {
    const spec = {
      name,
      queue: job.text("queue") ?? "default",
      user: job.text("user") ?? "default",
      atMs: startMs,
      am: sls.am,
      tasks: tasks.length > 0 ? reducesAfterMaps(tasks) : [NO_WORK],
      recorded: endMs > startMs ? { startMs, endMs, preempted: undefined } : undefined,
    };
    trace.add(spec, job.where);
  }
}

/** Rumen writes -1 for a time that it does not know. */
function spanOf(record: Fields): number | undefined {
  const [startMs, endMs] = [record.number("startTime") ?? -1, record.number("finishTime") ?? -1];
  return startMs > 0 && endMs >= startMs ? endMs - startMs : undefined;
}
