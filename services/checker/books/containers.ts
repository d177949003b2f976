/** Containers as the RM in office reports them, and how long their accounts are kept. */
import type { ContainerEvent, ContainerState } from "../../../shared/protocol/events.ts";
import { sample } from "../figures/histogram.ts";
import type { AppAccount, ContainerAccount, QueueAccount } from "./accounts.ts";
import { add } from "./amounts.ts";
import { appOf } from "./apps.ts";
import { serveAsk } from "./asks.ts";
import type { Books } from "./books.ts";
import { nodeOf } from "./nodes.ts";
import { charge } from "./queues.ts";

/** News of a container that comes later than this many other endings is not judged. */
export const RETIRED_KEPT = 4096;

export const isLive = (state: ContainerState) =>
  state === "RUNNING" || state === "ACQUIRED" || state === "ALLOCATED";

export const isEnded = (state: ContainerState) => state !== "NEW" && !isLive(state);

type Mention = Pick<ContainerEvent, "container" | "app" | "node" | "memory" | "vcores">;

/** Undefined if its app has been forgotten. */
export function containerOf(books: Books, mention: Mention): ContainerAccount | undefined {
  const known = books.containers.get(mention.container);
  if (known) return known;
  const app = appOf(books, mention.app);
  return app && openContainer(books, mention, app);
}

function openContainer(books: Books, mention: Mention, app: AppAccount): ContainerAccount {
  const container: ContainerAccount = {
    id: mention.container,
    app,
    am: false,
    serial: 0,
    node: nodeOf(books, mention.node),
    memory: mention.memory,
    vcores: mention.vcores,
    state: "NEW",
    grantedMs: undefined,
    waitedMs: 0,
    endedMs: undefined,
    ending: undefined,
    heardExit: undefined,
    machine: undefined,
    started: undefined,
    gone: undefined,
    promisedMs: 0,
    resumedMs: 0,
    savedMs: 0,
    lastSaveMs: undefined,
    fate: undefined,
    retired: false,
  };
  books.containers.add(container);
  return container;
}

export function moveContainer(books: Books, container: ContainerAccount, event: ContainerEvent): void {
  const wasLive = isLive(container.state);
  const live = isLive(event.to);
  container.state = event.to;
  if (live && !wasLive) {
    container.am = event.am;
    container.memory = event.memory;
    container.vcores = event.vcores;
    container.endedMs = undefined;
    if (event.to === "ALLOCATED") grant(books, container, event.ask ?? "");
    occupy(books, container, 1);
  } else if (!live) {
    container.endedMs ??= books.nowMs;
    if (wasLive) occupy(books, container, -1);
  }
}

function grant(books: Books, container: ContainerAccount, key: string): void {
  const { app } = container;
  container.serial = ++books.granted;
  container.grantedMs = books.nowMs;
  const ask = app.asks.get(key);
  if (ask) container.waitedMs = serveAsk(books, app, key, ask);
  sample(app.queue.waits, container.waitedMs);
  for (let queue: QueueAccount | undefined = app.queue; queue; queue = queue.parent) {
    queue.lastGrantMs = books.nowMs;
  }
}

function occupy(books: Books, container: ContainerAccount, sign: 1 | -1): void {
  const { app, node } = container;
  books.liveContainers += sign;
  app.containers += sign;
  if (!container.am) app.taskContainers += sign;
  add(node.used, container, sign);
  charge(books, app, node.label, container, sign, 0);
}

/** For a new RM, which knows of no container until an NM reports it. */
export function disown(books: Books, container: ContainerAccount): void {
  if (isLive(container.state)) occupy(books, container, -1);
  container.state = "NEW";
}

const isOver = ({ state, machine, fate }: ContainerAccount) => !isLive(state) && !machine && !fate?.vacant;

/** Retires a container if it is over, and forgets the one that was retired longest ago. */
export function retire(books: Books, container: ContainerAccount): void {
  if (container.retired || !isOver(container)) return;
  const slot = books.retirements++ % RETIRED_KEPT;
  const oldest = books.retired[slot];
  books.retired[slot] = container;
  container.retired = true;
  if (!oldest) return;
  oldest.retired = false;
  // A new RM or a late start may have brought it back.
  if (isOver(oldest)) books.containers.remove(oldest.id);
}
