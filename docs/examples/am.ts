/**
 * An AM on usurp's client library. It saves a task when it is warned, and resumes it elsewhere.
 *
 *     usurp conform -- npx tsx am.ts
 */
import {
  AmClient,
  type Ask,
  type Context,
  isBlameless,
  type Job,
  placesIn,
  runOutsideAm,
  type TaskGroup,
} from "usurp/am";

const MAX_FAILURES = 4;

interface Task {
  readonly name: string;
  readonly group: TaskGroup;
  readonly ask: Ask;
  failures: number;
}

function createAm(context: Context, job: Job): AmClient {
  const placesOf = placesIn(job);
  const waiting: Task[] = [];
  const running = new Map<string, Task>();
  const saving = new Set<string>();

  const wait = (task: Task) => {
    waiting.push(task);
    task.ask.add(1, placesOf(task.group));
  };
  const stop = (id: string) => {
    const task = running.get(id);
    running.delete(id);
    saving.delete(id);
    return task;
  };
  const giveBack = (id: string) => {
    const task = stop(id);
    client.release(id);
    if (task) wait(task);
  };
  /** If the AM goes, its tasks go with it. */
  const isEvicted = () => client.isWarned(client.ownContainerId);

  const giveUp = (id: string, deadlineMs = Infinity) => {
    const task = running.get(id);
    if (!task || saving.has(id)) return;
    const saveMs = task.group.checkpoint?.saveMs ?? Infinity;
    if (context.now() + saveMs >= deadlineMs) return giveBack(id);
    saving.add(id);
    client.checkpoint(id, true, ({ body }) => {
      saving.delete(id);
      if (client.isWarned(id) || isEvicted()) giveBack(id);
      // The notice was cancelled meanwhile, so the task goes on.
      else if (body) client.checkpoint(id, false);
    });
  };

  const client: AmClient = new AmClient(context, job.heartbeatMs, {
    registered({ maximumResourceCapability: most }) {
      for (const [index, group] of job.tasks.entries()) {
        const { memory, vcores, priority, require: only } = group;
        if (memory > most.memory || vcores > most.vcores)
          return client.finish("FAILED", "A task is too large");
        const ask = client.asks.create({ capability: { memory, vcores }, priority, only });
        for (let i = 0; i < group.count; i++) wait({ name: `${index}.${i}`, group, ask, failures: 0 });
      }
    },
    granted(container, ask) {
      const task = waiting.find((each) => each.ask === ask);
      if (!task || client.isWarned(container.id) || isEvicted()) return;
      waiting.splice(waiting.indexOf(task), 1);
      running.set(container.id, task);
      ask.fill(placesOf(task.group));
      const { durationMs, checkpoint } = task.group;
      client.launch(container, { kind: "task", task: task.name, durationMs, checkpoint });
    },
    launchFailed: ({ id }) => giveBack(id),
    completed({ containerId, exitStatus }) {
      const task = stop(containerId);
      if (!task || exitStatus === 0) return;
      if (isBlameless(exitStatus) || ++task.failures < MAX_FAILURES) wait(task);
      else client.finish("FAILED", `Task ${task.name} keeps failing`);
    },
    warned(notices) {
      for (const { containerId, deadlineMs } of notices) {
        const ids = containerId === client.ownContainerId ? [...running.keys()] : [containerId];
        for (const id of ids) giveUp(id, deadlineMs);
      }
    },
    settled() {
      if (running.size > 0) return;
      if (waiting.length === 0) client.finish("SUCCEEDED");
      else if (client.ownContainerId && isEvicted()) client.release(client.ownContainerId);
    },
  });
  return client;
}

process.exitCode = await runOutsideAm(createAm);
