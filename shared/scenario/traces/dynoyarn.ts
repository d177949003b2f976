/** DynoYARN's workload: one app a record, whose requests run one after another. */
import type { Resource } from "../../protocol/resource.ts";
import type { TaskGroup } from "../../protocol/work.ts";
import type { Fields } from "./json-records.ts";
import { NO_WORK, type Trace } from "./trace.ts";

export function readDynoYarnApp(app: Fields, trace: Trace): void {
  const tasks: TaskGroup[] = [];
  for (const [index, request] of app.objects("resourceRequestSpecs").entries()) {
    const runtimes = request.numbers("runtimes");
    if (runtimes.length === 0 || runtimes.some((ms) => ms < 0)) {
      throw request.error("runtimes", "must list one duration or more, in milliseconds");
    }
    // The two can disagree. Every runtime runs, and further instances take the runtimes in turn.
    const instances = Math.max(request.count("numInstances") ?? 0, runtimes.length);
    const after = tasks.at(-1)?.name;
    const name = `stage${index + 1}`;
    const { memory, vcores } = sizeOf(request, "resource");
    const priority = request.count("priority");
    for (const [position, durationMs] of runtimes.entries()) {
      const count = Math.ceil((instances - position) / runtimes.length);
      tasks.push({ name, count, memory, vcores, durationMs, priority, after });
    }
  }
  trace.isDated = true;
  const job = {
    name: app.text("appId") ?? `app_${trace.jobs.length}`,
    queue: app.text("queue") ?? "default",
    user: app.text("user") ?? "default",
    atMs: app.count("submitTime") ?? app.missing("submitTime"),
    label: app.text("partition"),
    am: sizeOf(app, "amResourceRequest"),
    tasks: tasks.length > 0 ? tasks : [NO_WORK],
  };
  trace.add(job, app.where);
}

function sizeOf(record: Fields, key: string): Resource {
  const size = record.object(key) ?? record.missing(key);
  return { memory: size.count("memoryMB") ?? size.missing("memoryMB"), vcores: size.count("vcores") ?? 1 };
}
