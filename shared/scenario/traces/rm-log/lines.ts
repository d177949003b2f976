/** The lines of a ResourceManager's log that tell of apps, containers and nodes, as Hadoop 2.7 to 3.4 word them. */
import type { Resource } from "../../../protocol/resource.ts";
import { type History, kept } from "./history.ts";
import type { Locality } from "./logged-app.ts";

type Handler = (history: History, match: string[], atMs: number) => void;

const CONTAINER = String.raw`(container_(?:e\d+_)?\d+_\d+_\d+_\d+)`;
const APP = String.raw`application_(\d+_\d+)`;
const SIZE = String.raw`<memory:(-?\d{1,9}), vCores:(-?\d{1,9})[^>]*>`;
const TIME = /^\W{0,4}(\d\d(?:\d\d)?)[-/](\d\d)[-/](\d\d)[ T](\d\d):(\d\d):(\d\d)(?:[,.](\d{3}))?/;

const LOCALITIES = new Map<string, Locality>([
  ["NODE_LOCAL", "host"],
  ["RACK_LOCAL", "rack"],
]);

const size = (memory = "", vcores = ""): Resource => ({ memory: Number(memory), vcores: Number(vcores) });

/** By a phrase that finds the line quickly: the pattern that takes it apart, and what it means. */
const LINES: Record<string, [pattern: string, Handler]> = {
  "Container Transitioned": [
    String.raw`${CONTAINER} Container Transitioned from (\w+) to (\w+)`,
    (history, [, id = "", from = "", to = ""], atMs) => history.containerMoved(id, from, to, atMs),
  ],
  "Assigned container": [
    String.raw`Assigned container ${CONTAINER} of capacity ${SIZE} on host ([^:,]+):\d+(?:, which (?:currently )?has \d+ containers, ${SIZE} used and ${SIZE})?`,
    (history, [, id = "", memory, vcores, host = "", usedMb, usedVcores, freeMb, freeVcores], atMs) => {
      history.containerSized(id, size(memory, vcores), atMs);
      const [used, free] = [size(usedMb, usedVcores), size(freeMb, freeVcores)];
      if (usedMb)
        history.nodeSeen(host, { memory: used.memory + free.memory, vcores: used.vcores + free.vcores });
      history.containerPlaced(id, host);
    },
  ],
  "assignedContainer application": [
    String.raw`attempt=appattempt_(\d+_\d+)_\d+ container=(?:Container: \[ContainerId: )?(\w+).* type=(\w+)(?: requestedPartition=(\S+))?`,
    (history, [, app = "", id = "", type = "", label], atMs) =>
      history.containerAsked(app, id, { level: LOCALITIES.get(type), label: label && kept(label) }, atMs),
  ],
  "AM Allocated Container": [
    String.raw`USER=(\S+)\s.*CONTAINERID=${CONTAINER}(?:\s+RESOURCE=${SIZE})?(?:.*QUEUENAME=([^\t\r]+))?`,
    (history, [, user, id = "", memory, vcores, queue], atMs) => {
      if (memory) history.containerSized(id, size(memory, vcores), atMs);
      const app = history.appOfContainer(id, atMs);
      app.user ??= kept(user);
      if (queue) app.queue ??= kept(queue);
    },
  ],
  "container preempted": [
    `container preempted, .*containerId=${CONTAINER}`,
    (history, [, id = ""], atMs) => history.containerPreempted(id, atMs),
  ],
  "Preempting container": [
    String.raw`Preempting container \(prio=`,
    (history) => Object.assign(history, { hasOldFairPreemption: true }),
  ],
  "Starting SchedulingMonitor": [
    "ProportionalCapacityPreemptionPolicy",
    (history, _, atMs) => Object.assign(history, { roundMs: history.roundMs ?? atMs }),
  ],
  "Accepted application": [
    String.raw`Accepted application ${APP} from user: (.*?), in queue: ([^,\r]+)`,
    (history, [, id = "", user, queue], atMs) => {
      const app = history.app(id, atMs);
      app.submittedMs ??= atMs;
      [app.user, app.queue] = [kept(user), kept(queue)];
    },
  ],
  "Added Application Attempt": [
    String.raw`appattempt_(\d+_\d+)_\d+ to scheduler from user .* in queue (root\.[^\r]+)`,
    (history, [, id = "", queue], atMs) => Object.assign(history.app(id, atMs), { queue: kept(queue) }),
  ],
  "is acceptable in queue": [
    String.raw`Priority '(\d{1,9})' is acceptable .* ${APP}`,
    (history, [, priority, id = ""], atMs) =>
      Object.assign(history.app(id, atMs), { priority: Number(priority) }),
  ],
  "State change from": [
    String.raw`app(?:lication|attempt)_(\d+_\d+)(_\d+)? State change from (\w+) to (\w+)`,
    (history, [, id = "", attempt, from = "", to = ""], atMs) => {
      const app = history.app(id, atMs);
      if (attempt) app.attemptMoved(to, atMs);
      else if (from !== "NEW") app.moved(to, atMs);
    },
  ],
  "appId=": [
    `appId=${APP},name=(.*?),user=(.*?),queue=(.*?),state=`,
    (history, [, id = "", name, user, queue]) => {
      const unescaped = (text: string | undefined) => kept(text).replace(/\\(.)/g, "$1");
      const app = history.apps.get(id);
      if (app) Object.assign(app, { name: unescaped(name), user: unescaped(user), queue: unescaped(queue) });
    },
  ],
  "registered with capability": [
    String.raw`registered with capability: ${SIZE}, assigned nodeId ([^:\s]+):(\d+)(?:, node labels \{ ([^\s,}]+))?`,
    (history, [, memory, vcores, host = "", port, label]) =>
      history.nodeRegistered(host, `${port}`, size(memory, vcores), label && kept(label)),
  ],
  "Resolved ": [
    String.raw`Resolved (\S+) to (/\S+)`,
    (history, [, host, rack]) => history.racks.set(kept(host), kept(rack)),
  ],
};

const READERS = new Map(
  Object.entries(LINES).map(([phrase, [pattern, handle]]) => [
    phrase,
    { pattern: new RegExp(pattern), handle },
  ]),
);
const PHRASES = new RegExp([...READERS.keys()].join("|"), "g");
/** All that we read is near the start of its line. */
const LONGEST_READ = 4000;

/** The time at the start of a line, as if the log's zone were UTC. */
export function timeOf(line: string): number | undefined {
  const match = TIME.exec(line);
  if (!match) return undefined;
  const [, year = 0, month = 1, day, hour, minute, second] = match.map(Number);
  return Date.UTC(
    year < 100 ? year + 2000 : year,
    month - 1,
    day,
    hour,
    minute,
    second,
    Number(match[7] ?? 0),
  );
}

export function readLines(block: string, history: History): void {
  PHRASES.lastIndex = 0;
  for (let found = PHRASES.exec(block); found; found = PHRASES.exec(block)) {
    const start = block.lastIndexOf("\n", found.index) + 1;
    const end = block.indexOf("\n", found.index) + 1 || block.length + 1;
    const line = block.slice(start, Math.min(end - 1, start + LONGEST_READ));
    const reader = READERS.get(found[0]);
    const match = reader?.pattern.exec(line);
    const atMs = match ? timeOf(line) : undefined;
    if (match && atMs !== undefined) reader?.handle(history, match, history.steady(atMs));
    PHRASES.lastIndex = end;
  }
}
