/** A task resumes from no less than its last acknowledged checkpoint. */
import { formatDuration } from "../../../shared/format/units.ts";
import type { ProcessEvent } from "../../../shared/protocol/events.ts";
import type { Checkpoint, ContainerAccount } from "../books/accounts.ts";
import type { Books } from "../books/books.ts";
import { violation } from "../remarks.ts";

/** The newest container's save wins. One under way may or may not land, so it can only lower the floor. */
export function noteSave({ app, serial }: ContainerAccount, event: ProcessEvent): void {
  const { task, node, state, progressMs = 0 } = event;
  if (task === undefined || app.endedMs !== undefined) return;
  app.checkpoints ??= new Map();
  const known = app.checkpoints.get(task);
  // A grant that the accounts never saw cannot be ranked, so the task promises nothing from here on.
  if (serial === 0) app.checkpoints.set(task, { serial: Infinity, floorMs: 0, node });
  else if (serial >= (known?.serial ?? 0)) {
    const floorMs = state === "saved" ? progressMs : Math.min(known?.floorMs ?? 0, progressMs);
    app.checkpoints.set(task, { serial, floorMs, node });
  }
}

const checkpointOf = ({ app }: ContainerAccount, { task }: ProcessEvent): Checkpoint | undefined =>
  task === undefined ? undefined : app.checkpoints?.get(task);

/** A save is known to come before a start if one NM did both, or if the whole run has one clock. */
export function promiseResume(books: Books, container: ContainerAccount, start: ProcessEvent): void {
  const checkpoint = checkpointOf(container, start);
  if (checkpoint && (books.start?.mode === "sim" || checkpoint.node === start.node)) {
    container.promisedMs = checkpoint.floorMs;
  }
}

/** Call it with the container's first event after its start. */
export function resumesFromCheckpoint(books: Books, container: ContainerAccount, event: ProcessEvent): void {
  const { id, app } = container;
  const floorMs = Math.min(container.promisedMs, checkpointOf(container, event)?.floorMs ?? 0);
  container.promisedMs = 0;
  const resumed = event.state === "resumed";
  // It may have ended while restoring, and an AM that is not ours may choose to start afresh.
  if (!resumed && (!event.progressMs || !app.spec || app.spec.am.command)) return;
  const fromMs = resumed ? (event.progressMs ?? 0) : 0;
  if (fromMs >= floorMs) return;
  const progress = `from ${formatDuration(fromMs)}, though ${formatDuration(floorMs)} had been saved`;
  violation(books, "checkpoint-lost", `${id} ran task ${event.task} of ${app.name} ${progress}`);
}
