/** Containers as their NMs report them: the room that they take, and the work that they do. */
import type { MachineEvent, ProcessEvent, Stamp } from "../../../shared/protocol/events.ts";
import type { AppAccount, ContainerAccount, MachineAccount } from "./accounts.ts";
import { add, gbSeconds, nothing } from "./amounts.ts";
import type { Books } from "./books.ts";
import { retire } from "./containers.ts";
import { tally } from "./queues.ts";

export function updateMachine(books: Books, event: MachineEvent & Stamp): void {
  const { actor, life, kept, memory, vcores } = event;
  const known = books.machines.get(event.node);
  if (known?.actor === actor && known.life === life) {
    known.size = { memory, vcores };
    known.roomMs = event.t;
    return;
  }
  const machine = {
    actor,
    life,
    kept,
    roomMs: event.t,
    size: { memory, vcores },
    used: nothing(),
    running: [],
  };
  books.machines.set(event.node, machine);
  if (known) handOver(books, known, machine, event.running ?? []);
}

function handOver(books: Books, old: MachineAccount, machine: MachineAccount, survivors: string[]): void {
  for (const container of old.running) container.machine = undefined;
  for (const id of survivors) {
    const container = books.containers.get(id);
    if (container && !container.machine) run(container, machine);
  }
  for (const container of old.running) retire(books, container);
}

function run(container: ContainerAccount, machine: MachineAccount): void {
  container.machine = machine;
  machine.running.push(container);
  add(machine.used, container, 1);
}

function stop(container: ContainerAccount, { running, used }: MachineAccount): void {
  container.machine = undefined;
  running[running.indexOf(container)] = running.at(-1) as ContainerAccount;
  running.pop();
  add(used, container, -1);
}

export function startProcess(
  container: ContainerAccount,
  event: ProcessEvent & Stamp,
  machine: MachineAccount | undefined,
): void {
  container.memory ||= event.memory;
  container.vcores ||= event.vcores;
  container.started = { t: event.t, life: event.life, node: event.node, task: event.task };
  if (machine && !container.machine) run(container, machine);
}

export function endProcess(books: Books, container: ContainerAccount, event: ProcessEvent & Stamp): void {
  if (event.state === "refused" && container.started) return;
  const { app, machine } = container;
  if (machine) {
    stop(container, machine);
    machine.roomMs = event.t;
  }
  const { t, life, node, state, exit, progressMs } = event;
  container.gone = { t, life, node, state, exit, progressMs };
  if (event.overheadMs) tally(app, "overheadGbSeconds", gbSeconds(event.memory, event.overheadMs));
  if (event.exit === 0 && event.task !== undefined) finishTask(books, app, event.task);
}

function finishTask(books: Books, app: AppAccount, task: string): void {
  app.checkpoints?.delete(task);
  const { group, index } = placeOf(task);
  const key = group < 0 ? task : Math.floor(index / BITS_A_WORD) * MOST_GROUPS + group;
  const bit = 1 << (index % BITS_A_WORD);
  const word = app.doneBits.get(key) ?? 0;
  if (word & bit) return;
  app.doneBits.set(key, word | bit);
  books.calm++;
  if (app.spec && app.tasks.done >= app.tasks.total) return;
  app.tasks.done++;
  books.tasks.done++;
}

const BITS_A_WORD = 30;
const PLACES_A_GROUP = 1e9;
const MOST_GROUPS = 1e6;
const [DOT, ZERO] = [46, 48];

const UNPLACED = { group: -1, index: 0 };

/** Reads a task's name as `group.index`, if it is one. A pattern takes five times as long. */
function placeOf(task: string): typeof UNPLACED {
  let group = -1;
  let index = 0;
  for (let at = 0; at < task.length; at++) {
    const code = task.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) index = index * 10 + code - ZERO;
    else if (code !== DOT || group >= 0) return UNPLACED;
    else [group, index] = [index, 0];
  }
  return group >= 0 && group < MOST_GROUPS && index < PLACES_A_GROUP ? { group, index } : UNPLACED;
}

/** The work that a container did itself, apart from what it resumed from. */
export function workOf({ memory, gone, resumedMs, savedMs }: ContainerAccount) {
  const keptMs = Math.max(resumedMs, savedMs);
  return {
    savedGbSeconds: gbSeconds(memory, keptMs - resumedMs),
    lostGbSeconds: gbSeconds(memory, Math.max(0, (gone?.progressMs ?? 0) - keptMs)),
  };
}

/** Counts a taken container's work once both the RM and the NM have spoken, in either order. */
export function settleWork(container: ContainerAccount): void {
  const { fate, app } = container;
  if (!fate?.outcome || fate.workSettled || !container.gone) return;
  fate.workSettled = true;
  const { savedGbSeconds, lostGbSeconds } = workOf(container);
  tally(app, "savedGbSeconds", savedGbSeconds);
  tally(app, "lostGbSeconds", lostGbSeconds);
}
