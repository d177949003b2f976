import type { Resource } from "../../../protocol/resource.ts";
import { checkLimit } from "../../limits.ts";
import type { NodeGroup } from "../../schema/settings.ts";
import { asName, RACK_OF } from "../trace.ts";
import { LoggedApp, type LoggedContainer, type Wish } from "./logged-app.ts";

const HOUR_MS = 3_600_000;
/** Fragments keep a full cluster well short of its size. */
const FULL_CLUSTER = 0.75;
/** A queue this near its own peak may be at a limit. */
const FULL_QUEUE = 0.9;
const HEARTBEAT_MS = 1000;
const ENDINGS = new Set(["COMPLETED", "RELEASED", "KILLED", "EXPIRED"]);

/** Blocks are read as Latin-1, for speed. This decodes a piece, as a copy that does not keep its block alive. */
export const kept = (piece = "") => asName(Buffer.from(piece, "latin1").toString());

/** Memory in use, in the cluster or one queue. */
class Load {
  usedMb = 0;
  peakMb = 0;
  freedWhileFullMs = -Infinity;

  take(mb: number) {
    this.usedMb += mb;
    this.peakMb = Math.max(this.peakMb, this.usedMb);
  }

  free(mb: number, fullMb: number, atMs: number) {
    if (this.usedMb >= fullMb) this.freedWhileFullMs = atMs;
    this.usedMb -= mb;
  }
}

/** The cluster's story, put together from the log's lines in order. */
export class History {
  /** By the digits of their ids. */
  readonly apps = new Map<string, LoggedApp>();
  readonly nodes = new Map<string, NodeGroup>();
  readonly racks = new Map<string, string>();
  /** Containers that ended in the log but began before it. */
  earlierContainers = 0;
  unsizedContainers = 0;
  nodesRegistered = 0;
  hasOldFairPreemption = false;
  /** A time at which the preemption monitor ran. It starts with a round, and kills in one. */
  roundMs: number | undefined;
  nowMs = -Infinity;

  readonly #containers = new Map<string, LoggedContainer & { queue: Load | undefined }>();
  readonly #cluster = new Load();
  readonly #queues = new Map<string | undefined, Load>();
  readonly #ports = new Map<string, string>();
  #clusterMb = 0;
  #shiftMs = 0;
  #tasks = 0;

  /** Logs are in local time, which steps back an hour when summer time ends. */
  steady(loggedMs: number): number {
    const backMs = this.nowMs - loggedMs - this.#shiftMs;
    if (backMs > HOUR_MS / 2 && backMs <= HOUR_MS) this.#shiftMs += HOUR_MS;
    this.nowMs = Math.max(this.nowMs, loggedMs + this.#shiftMs);
    return this.nowMs;
  }

  app(id: string, atMs: number): LoggedApp {
    const known = this.apps.get(id);
    if (known) return known;
    const app = new LoggedApp(atMs);
    checkLimit("apps", this.apps.set(kept(id), app).size);
    return app;
  }

  appOfContainer(id: string, atMs: number): LoggedApp {
    return this.#containers.get(id)?.app ?? this.app(id.split("_").slice(-4, -2).join("_"), atMs);
  }

  nodeSeen(host: string, size: Resource): void {
    if (!this.nodes.has(host) && size.memory > 0 && size.vcores >= 0)
      this.#setNode(kept(host), size, undefined);
  }

  /** Port 0 makes a NodeManager pick a new port at each start, so only loopback hosts are taken to run several. */
  nodeRegistered(host: string, port: string, size: Resource, label: string | undefined): void {
    const first = this.#ports.get(host) ?? port;
    this.#ports.set(kept(host), first);
    const isAnother = first !== port && /^(localhost|127\.)/.test(host);
    if (size.memory > 0 && size.vcores >= 0)
      this.#setNode(kept(isAnother ? `${host}-${port}` : host), size, label);
    this.nodesRegistered++;
  }

  containerMoved(id: string, from: string, to: string, atMs: number): void {
    const container = to === "ALLOCATED" ? this.#allocated(id, atMs) : this.#containers.get(id);
    if (container && to === "ACQUIRED") container.acquiredMs = atMs;
    if (!ENDINGS.has(to) || from === "RESERVED" || from === "NEW") return;
    if (!container) this.earlierContainers++;
    else this.#end(id, fateOf(container, from, to), atMs);
  }

  containerSized(id: string, size: Resource, atMs: number): void {
    const container = this.#allocated(id, atMs);
    if (container.size || size.memory < 0 || size.vcores < 0) return;
    const { app } = container;
    const queue = this.#queues.get(app.queue) ?? new Load();
    this.#queues.set(app.queue, queue);
    if (!container.isAm) {
      checkLimit("taskGroups", ++this.#tasks);
      container.task = app.addTask(size, atMs, {
        freedWhileFullMs: Math.max(this.#cluster.freedWhileFullMs, queue.freedWhileFullMs),
        isFull: this.#cluster.usedMb >= this.#clusterMb * FULL_CLUSTER,
      });
    }
    [container.size, container.queue] = [size, queue];
    for (const load of [this.#cluster, queue]) load.take(size.memory);
  }

  /** Hadoop 2 says this after the grant, and names the container. Hadoop 3 says it before, and does not. */
  containerAsked(appId: string, id: string, wish: Wish, atMs: number): void {
    const container = this.#containers.get(id);
    if (container) this.#wished(container, wish);
    else this.app(appId, atMs).nextWish = wish;
  }

  containerPlaced(id: string, host: string): void {
    const container = this.#containers.get(id);
    if (!container) return;
    const { app } = container;
    container.host = this.nodes.get(host)?.name;
    if (app.nextWish) this.#wished(container, app.nextWish);
    app.nextWish = undefined;
  }

  containerPreempted(id: string, atMs: number): void {
    this.roundMs ??= atMs;
    this.appOfContainer(id, atMs).preempted++;
    const container = this.#containers.get(id);
    if (container) container.wasPreempted = true;
  }

  /** What still runs when the log ends counts up to then. */
  close(): void {
    for (const [id, { acquiredMs }] of this.#containers) {
      this.#end(id, acquiredMs === undefined ? "unused" : "worked", this.nowMs);
    }
  }

  /** A task asks again for the host, rack or label that it got. Only this tells of labels that an admin set. */
  #wished({ app, task, host, isAm }: LoggedContainer, { level, label }: Wish) {
    if (task && host && level) task.prefer = [level === "host" ? host : `${RACK_OF}${host}`];
    if (!label) return;
    const node = this.nodes.get(host ?? "");
    if (node) node.label = label;
    if (task) task.label = label;
    if (isAm) app.label = label;
  }

  #setNode(name: string, size: Resource, label: string | undefined) {
    this.#clusterMb += size.memory - (this.nodes.get(name)?.memory ?? 0);
    checkLimit("nodes", this.nodes.set(name, { count: 1, name, ...size, label }).size);
  }

  #allocated(id: string, atMs: number) {
    const known = this.#containers.get(id);
    if (known) return known;
    const app = this.appOfContainer(id, atMs);
    const blank = {
      acquiredMs: undefined,
      host: undefined,
      size: undefined,
      task: undefined,
      queue: undefined,
    };
    const container = { app, allocatedMs: atMs, isAm: false, wasPreempted: false, ...blank };
    container.isAm = app.claimsAsAm(container);
    this.#containers.set(kept(id), container);
    return container as LoggedContainer & { queue: Load | undefined };
  }

  #end(id: string, fate: Parameters<LoggedApp["endTask"]>[1], atMs: number) {
    const { app, task, size, queue, acquiredMs = atMs } = this.#containers.get(id) ?? {};
    this.#containers.delete(id);
    if (!size) this.unsizedContainers++;
    if (!size || !queue) return;
    this.#cluster.free(size.memory, this.#clusterMb * FULL_CLUSTER, atMs);
    queue.free(size.memory, queue.peakMb * FULL_QUEUE, atMs);
    if (task) app?.endTask(task, fate, unreported(Math.min(atMs, app.endedMs ?? atMs) - acquiredMs), atMs);
  }
}

/**
 * The RM hears of an exit up to a heartbeat late, and will again in the replay. Rounding down takes that out on
 * average, and lets the AM hear on the same beat of its own as it really did.
 */
const unreported = (ranMs: number) => ranMs - (ranMs % HEARTBEAT_MS);

/** A kill while the app lives is a preemption, a lost node or a failed attempt. One at its end is only tidying up. */
function fateOf({ app, wasPreempted }: LoggedContainer, from: string, to: string) {
  if (wasPreempted || (to === "KILLED" && app.endedMs === undefined)) return "lost";
  return from === "RUNNING" || to === "COMPLETED" ? "worked" : "unused";
}
