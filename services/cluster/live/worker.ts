/** A host's side of the cluster: it carries out the runner's orders, and writes its turns to the spool. */
import { once } from "../../../shared/once.ts";
import type { Event } from "../../../shared/protocol/events.ts";
import { type Address, RUNNER } from "../../../shared/protocol/ids.ts";
import type { Actor, Context, Launcher } from "../../../shared/runtime/actor.ts";
import type { Edge, SteppingContext } from "../../../shared/runtime/edge/edge.ts";
import { Clock } from "../../../shared/runtime/nats/clock.ts";
import { type NatsConnection, roundTrip } from "../../../shared/runtime/nats/connect.ts";
import { LiveHost } from "../../../shared/runtime/nats/live-host.ts";
import { Outbox } from "../../../shared/runtime/nats/outbox.ts";
import { Subjects } from "../../../shared/runtime/nats/subjects.ts";
import type { Order, Part, Report, Setup } from "./control.ts";
import { type ProcessLog, SILENT } from "./logs.ts";
import type { SpoolWriter } from "./spool.ts";
import { WorkerLauncher } from "./worker-launcher.ts";

export interface WorkerOptions {
  readonly id: string;
  readonly setup: Setup;
  readonly connection: NatsConnection;
  readonly spool: SpoolWriter;
  /** Makes the launcher of commands for one NM's machine. */
  commands(nm: Address): Launcher;
  openLog(name: string): Promise<ProcessLog>;
  failed(error: unknown): void;
}

// Node resolves a module again on each `import()`, which takes longer than starting an actor.
const loadAm = once(() => import("../../am/builtin-am.ts"));
const loadNm = once(() => import("../../nm/node-manager.ts"));

/** Each process loads only the roles that it plays. */
async function actorOf(part: Part): Promise<(context: Context) => Actor> {
  if (part.role === "am") {
    const { BuiltInAm } = await loadAm();
    return (context) => new BuiltInAm(context, part.job);
  }
  if (part.role === "nm") {
    const { NodeManager } = await loadNm();
    return (context) => new NodeManager(context, part.options);
  }
  const { ResourceManager } = await import("../../rm/resource-manager.ts");
  const { loadPolicy } = await import("../../rm/policies/load.ts");
  const { settings, clusterTimestamp } = part;
  const policy = await loadPolicy(settings.policy);
  return (context) => new ResourceManager(context, { settings, policy, clusterTimestamp });
}

export class Worker {
  readonly clock: Clock;
  readonly outbox: Outbox;
  log: ProcessLog = SILENT;
  readonly #options: WorkerOptions;
  readonly #host: LiveHost;
  readonly #launcher: WorkerLauncher;
  readonly #held = new Map<number, () => void>();
  readonly #marks: NodeJS.Timeout;
  #holds = 0;
  #reports: Report[] = [];
  #obeyed = 0;
  #closed = false;
  #obeying: Promise<void> = Promise.resolve();

  constructor(options: WorkerOptions) {
    const { setup, connection, spool, failed } = options;
    this.#options = options;
    this.clock = new Clock(setup.speed, setup.untilMs, failed);
    this.outbox = new Outbox((events) => this.#keep(events), failed);
    this.#launcher = new WorkerLauncher((report) => this.#report(report), options.commands);
    this.#host = new LiveHost({
      connection,
      subjects: new Subjects(setup.cluster),
      clock: this.clock,
      outbox: this.outbox,
      seed: setup.seed,
      lanes: setup.lanes,
      recordMessages: setup.recordMessages,
      matched: (matches, proceed) => {
        this.#held.set(++this.#holds, proceed);
        this.#report({ is: "matched", hold: this.#holds, matches });
      },
      exited: ({ address, life }, code) => {
        this.#launcher.machineDied(address);
        this.#report({ is: "ended", address, life, code });
      },
      failed,
    });
    this.#marks = setInterval(() => this.outbox.keepSoon(), spool.markEveryWallMs);
  }

  /** Orders are carried out one at a time, in order. */
  obey(order: Order): void {
    this.#obeying = this.#obeying
      .then(async () => {
        if (this.#closed) return;
        await this.#carryOut(order);
        this.#obeyed++;
        this.outbox.keepSoon();
      })
      .catch(this.#options.failed);
  }

  add<A extends Actor>(address: Address, life: number, create: (context: SteppingContext) => A): Edge<A> {
    const log = this.log.child({ actor: address, life });
    const launcher = this.#launcher.of(address, life, () => this.#host.edge(address)?.life === life);
    return this.#host.add({ address, life }, { launcher, log }, create);
  }

  /** Has every actor take its leave of its peers, as a daemon does that is shut down. */
  async leave(): Promise<void> {
    await this.#obeying;
    for (const edge of this.#host.edges()) edge.stop();
    this.#report({ is: "leaving" });
    await this.outbox.drained();
    await roundTrip(this.#options.connection);
  }

  close(): void {
    this.#closed = true;
    clearInterval(this.#marks);
    this.clock.stop();
    for (const { address } of this.#host.edges()) this.#drop(address, true);
    this.#options.spool.close();
    this.log.close();
  }

  async #carryOut(order: Order): Promise<void> {
    const host = this.#host;
    switch (order.do) {
      case "name":
        this.log = await this.#options.openLog(order.name);
        return;
      case "clock":
        return this.clock.start(order.zeroUnixMs);
      case "start":
        return this.#start(order.part);
      case "drop":
        return this.#drop(order.address, order.machine);
      case "pause":
      case "resume":
        return host.edge(order.address)?.[order.do]();
      case "network":
        host.network.enforce(order.rules);
        return;
      case "triggers":
        host.triggers.armed = order.armed;
        return;
      case "proceed":
        // The runner's calls to the held actor took another road, and must arrive first.
        await roundTrip(this.#options.connection);
        this.#held.get(order.hold)?.();
        this.#held.delete(order.hold);
        return;
      case "exited":
        return this.#launcher.amExited(order.id, order.code);
      case "answer":
        return;
      case "stop":
        return this.#stop();
    }
  }

  async #start(part: Part): Promise<void> {
    const edge = this.add(part.address, part.life, await actorOf(part));
    edge.log.info({ t: this.clock.now() }, "started");
    edge.start();
  }

  #drop(address: Address, machine: boolean): void {
    this.#host.drop(address);
    if (machine) this.#launcher.machineDied(address);
  }

  /** The run is over. The actors end as they stand, so that the last figures are those of a full cluster. */
  #stop(): void {
    this.#host.triggers.armed = [];
    for (const edge of this.#host.edges()) {
      if (edge.address === RUNNER) continue;
      edge.run(() => edge.exit(0));
      edge.resume();
    }
    this.log.info({ t: this.clock.now() }, "stopped");
  }

  #report(report: Report): void {
    this.#reports.push(report);
    this.outbox.keepSoon();
  }

  #keep(events: Event[]): Promise<void> | undefined {
    const { id: host, spool } = this.#options;
    const reports = this.#reports;
    this.#reports = [];
    const lagMs = this.clock.takeLagMs();
    return spool.append({ host, t: this.clock.now(), lagMs, obeyed: this.#obeyed, events, reports });
  }
}
