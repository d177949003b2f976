/** Every host of a cluster: how one is started, and what all of them must know. */
import { packagePath } from "../../../shared/package-path.ts";
import type { Custody } from "../../../shared/runtime/launchers/custody.ts";
import type { Clock } from "../../../shared/runtime/nats/clock.ts";
import type { Briefing, Order } from "./control.ts";
import { HostHandle } from "./host-handle.ts";
import { type OpenWorker, openWorker } from "./open-worker.ts";

export interface HostsOptions {
  readonly briefing: Omit<Briefing, "id">;
  readonly custody: Custody;
  readonly clock: Clock;
  failed(error: unknown): void;
}

/** Messages die young if the nursery may grow, and the other cores have hosts of their own to run. */
const NODE_FLAGS = ["--max-semi-space-size=64", "--single-threaded-gc"];
const LAST_TURNS_WALL_MS = 250;
const MOST_ORDERS_AT_ONCE = 1000;
const KEPT_STDERR_CHARACTERS = 4000;

/** Gathers what is given until the running code is done, since each message to a child costs a system call. */
function inLists(send: (orders: Order[]) => void): (order: Order) => void {
  const orders: Order[] = [];
  const sendAll = () => {
    while (orders.length > 0) send(orders.splice(0, MOST_ORDERS_AT_ONCE));
  };
  return (order) => {
    if (orders.push(order) === 1) queueMicrotask(sendAll);
  };
}

export class Hosts {
  /** When a pause last ended. It is a fault, and what it makes late, in any host, is not lag. */
  resumedMs = -1;
  readonly #options: HostsOptions;
  readonly #byId = new Map<string, HostHandle>();
  /** The latest broadcast of each kind, for hosts that come later. */
  readonly #standing = new Map<Order["do"], Order>();
  readonly #closers: (() => Promise<unknown>)[] = [];
  #spare: HostHandle | undefined;
  #started = 0;

  constructor(options: HostsOptions) {
    this.#options = options;
  }

  get all(): HostHandle[] {
    return [...this.#byId.values()];
  }

  get(id: string): HostHandle | undefined {
    return this.#byId.get(id);
  }

  /** The time before which every host has written all that it will, unless it is paused. */
  get earliestMarkMs(): number {
    let earliestMs = Infinity;
    for (const host of this.#byId.values()) {
      if (!host.paused) earliestMs = Math.min(earliestMs, host.markMs);
    }
    return earliestMs;
  }

  add(host: HostHandle): HostHandle {
    this.#byId.set(host.id, host);
    for (const order of this.#standing.values()) host.order(order);
    return host;
  }

  remove(host: HostHandle): void {
    this.#byId.delete(host.id);
    host.gone();
  }

  broadcast(order: Order): void {
    this.#standing.set(order.do, order);
    for (const host of this.#byId.values()) host.order(order);
  }

  async settled(): Promise<void> {
    await Promise.all(this.all.map((host) => host !== this.#spare && host.settled()));
  }

  noteResume(): void {
    this.resumedMs = this.#options.clock.now();
  }

  /** From now on one process waits ready, so that a restart does not take a process's start-up. */
  keepSpare(): void {
    this.#spare ??= this.#spawn();
  }

  /** A child process. Its log has this name. */
  start(name: string): HostHandle {
    const host = this.#spare ?? this.#spawn();
    this.#spare &&= this.#spawn();
    host.order({ do: "name", name });
    return host;
  }

  /** A host inside this process. */
  startHere(name: string): HostHandle {
    const { briefing, clock, failed } = this.#options;
    const id = `host${++this.#started}`;
    const opened = openWorker({ ...briefing, id }, failed);
    opened.catch(failed);
    const ifOpened = (use: (opened: OpenWorker) => unknown) => opened.then(use, () => {});
    this.#closers.push(() => ifOpened(({ close }) => close()));
    const deliver = (order: Order) => void ifOpened(({ worker }) => worker.obey(order));
    const host = this.add(new HostHandle(id, clock.now(), deliver));
    host.order({ do: "name", name });
    return host;
  }

  async close(): Promise<void> {
    await Promise.all([...this.all.map((host) => this.kill(host)), ...this.#closers.map((close) => close())]);
  }

  async kill(host: HostHandle): Promise<void> {
    host.dismissed = true;
    host.child?.signal("SIGKILL");
    await host.child?.exited;
  }

  #spawn(): HostHandle {
    const { briefing, custody, clock, failed } = this.#options;
    const id = `host${++this.#started}`;
    const child = custody.spawn(process.execPath, [...NODE_FLAGS, packagePath("dist/host.js")], {
      stdio: ["ignore", "ignore", "pipe", "ipc"],
      serialization: "advanced",
    });
    // A send fails only to a process that has gone, and its exit says more.
    const send = (message: Briefing | Order[]) => void child.process.send(message, () => {});
    send({ ...briefing, id });
    const host = new HostHandle(id, clock.now(), inLists(send), child);
    let stderr = "";
    child.process.stderr?.setEncoding("utf8").on("data", (text) => {
      stderr = (stderr + text).slice(-KEPT_STDERR_CHARACTERS);
    });
    child.process.on("close", async () => {
      const status = await child.exited;
      host.gone();
      // Its last turns may still be on their way, and the log must wait for them.
      setTimeout(() => this.remove(host), LAST_TURNS_WALL_MS).unref();
      if (host.dismissed) return;
      failed(
        new Error(
          `process ${child.process.pid} of the cluster ended with status ${status}\n${stderr}`.trim(),
        ),
      );
    });
    return this.add(host);
  }
}
