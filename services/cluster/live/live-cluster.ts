/** A scenario's cluster as real processes: the runner's side of it, from the first process to the last. */
import type { EndEvent, Event, FaultEvent } from "../../../shared/protocol/events.ts";
import { type Address, RUNNER } from "../../../shared/protocol/ids.ts";
import type { Edge } from "../../../shared/runtime/edge/edge.ts";
import { idleLauncher } from "../../../shared/runtime/launchers/idle.ts";
import { type Clock, unixMs } from "../../../shared/runtime/nats/clock.ts";
import { roundTrip } from "../../../shared/runtime/nats/connect.ts";
import { within } from "../../../shared/runtime/within.ts";
import type { Scenario } from "../../../shared/scenario/model.ts";
import { CLIENT, recordsMessages, rmAddress } from "../cast.ts";
import { Client } from "../client.ts";
import { Runner } from "../runner.ts";
import { Collector } from "./collector.ts";
import type { Briefing, Report, Setup } from "./control.ts";
import type { Ground } from "./ground.ts";
import { HostHandle } from "./host-handle.ts";
import { Hosts } from "./hosts.ts";
import { LiveStage } from "./live-stage.ts";
import { openLog } from "./logs.ts";
import { outlastLag } from "./outlast-lag.ts";
import { type OnOutput, OutsideAms } from "./outside-ams.ts";
import { inOrderOfBeats, LANES, type Placement } from "./placement.ts";
import { withKillsConfirmed } from "./runner-spool.ts";
import { spoolWriter } from "./spool.ts";
import { Worker } from "./worker.ts";

export interface ClusterOptions {
  readonly mode: "run" | "up";
  readonly speed: number;
  readonly logLevel: string;
  readonly execFolder?: string | undefined;
  readonly onOutput?: OnOutput | undefined;
  placement(hosts: Hosts): Placement;
  /** Takes the log, an event at a time. */
  record(event: Event): void;
  /** All of the log that is known so far has been recorded. */
  caughtUp(): void;
}

/** The longest that one step of starting or stopping is waited for. */
const PATIENCE_WALL_MS = 10_000;

export class LiveCluster {
  readonly setup: Setup;
  readonly clock: Clock;
  readonly hosts: Hosts;
  readonly stage: LiveStage;
  readonly #scenario: Scenario;
  readonly #ground: Ground;
  readonly #mode: ClusterOptions["mode"];
  readonly #worker: Worker;
  readonly #collector: Collector;
  readonly #awaited = new Map<(event: Event) => boolean, () => void>();
  #runner: Edge<Runner> | undefined;
  #client: Edge<Client> | undefined;
  #end: (reason: EndEvent["reason"]) => void = () => {};
  #failure: { error: unknown } | undefined;
  /** Resolves when the run should end. */
  readonly ending = new Promise<EndEvent["reason"]>((resolve) => {
    this.#end = resolve;
  });

  constructor(scenario: Scenario, ground: Ground, options: ClusterOptions) {
    const { connection, subjects, custody, server, access, spoolFile, logFolder } = ground;
    const { speed, logLevel, execFolder, record, caughtUp } = options;
    const failed = (error: unknown) => this.fail(error);
    this.#scenario = scenario;
    this.#ground = ground;
    this.#mode = options.mode;
    ground.broken.then(failed);
    const { seed, untilMs = Infinity } = scenario;
    const setup = {
      cluster: subjects.cluster,
      seed,
      speed,
      untilMs,
      recordMessages: recordsMessages(scenario),
      lanes: LANES,
    };
    const worker = new Worker({
      id: RUNNER,
      setup,
      connection,
      spool: withKillsConfirmed(spoolWriter(ground), () => this.stage.dying.then(() => clock.now())),
      commands: idleLauncher,
      openLog: (name) => openLog(logFolder, name, logLevel),
      failed,
    });
    const { clock } = worker;
    const briefing: Omit<Briefing, "id"> = { setup, access, spoolFile, logFolder, logLevel, execFolder };
    const hosts = new Hosts({ briefing, custody, clock, failed });
    const home = hosts.add(new HostHandle(RUNNER, 0, (order) => worker.obey(order)));
    home.order({ do: "name", name: RUNNER });
    this.#worker = worker;
    this.setup = setup;
    this.clock = clock;
    this.hosts = hosts;
    this.stage = new LiveStage({
      scenario,
      hosts,
      home,
      place: options.placement(hosts),
      outsideAms: new OutsideAms(scenario, ground, clock, options.onOutput, failed),
      server,
      clusterTimestamp: ground.clusterTimestamp,
      failed,
    });
    this.#collector = new Collector({
      place: ground,
      hosts,
      clock,
      observe: (event) => this.#observe(event),
      record,
      report: (report, host) => this.#hear(report, host),
      caughtUp,
      failed,
    });
  }

  get runner(): Runner | undefined {
    return this.#runner?.actor;
  }

  get client(): Edge<Client> | undefined {
    return this.#client;
  }

  takeLagMs(): number {
    return this.#collector.takeLagMs();
  }

  /** Once `ready`, starts the first actors while the clock stands at 0, and then the clock. */
  async begin(ready?: Promise<void>): Promise<void> {
    await this.#begin(ready).catch((error) => this.fail(error));
  }

  /** A host has gone without a word. Its actors go into the log as killed. */
  lose(host: HostHandle): void {
    const { stage } = this;
    this.hosts.remove(host);
    this.#direct(stage.residentsOf(host), (address) => {
      if (!stage.isUp(address)) return undefined;
      const actors = [address, ...stage.diesWith(address, false)];
      stage.kill(address, false);
      return { type: "fault", do: "kill", target: address, actors };
    });
  }

  revive(addresses: Address[]): void {
    this.#direct(addresses, (address) => {
      if (this.stage.isUp(address)) return undefined;
      this.stage.restart(address, false);
      return { type: "fault", do: "restart", target: address, actors: [address] };
    });
  }

  #direct(addresses: Address[], act: (address: Address) => FaultEvent | undefined): void {
    const runner = this.#runner;
    runner?.run(() => {
      for (const event of addresses.map(act)) if (event) runner.emit(event);
    });
  }

  async #begin(ready: Promise<void> | undefined): Promise<void> {
    const { stage, hosts } = this;
    const scenario = this.#scenario;
    const named = Promise.resolve(hosts.get(RUNNER)?.settled());
    // A run that is stopped this early still gets a whole log, unless the spool is what has failed.
    if ((await this.#unlessEnded(named)) !== undefined) await this.#awaitSpool(named);
    const lateMs = () => scenario.cluster.heartbeatMs + this.#collector.maxLagMs;
    const options = {
      scenario,
      stage,
      mode: this.#mode,
      onEnd: this.#end,
      outlastLag: () => outlastLag(hosts, this.clock, lateMs),
    };
    this.#runner = this.#worker.add(RUNNER, 1, (context) => new Runner(context, options));
    this.#runner.start();
    if (ready && (await this.#unlessEnded(ready)) !== undefined) return;
    const active = this.#heard((event) => event.type === "rm" && event.state === "active");
    for (let index = 0; index < scenario.cluster.rms; index++) stage.restart(rmAddress(index), false);
    await this.#unlessEnded(hosts.settled());
    await this.#unlessEnded(within(PATIENCE_WALL_MS, active));
    for (const { address, node } of inOrderOfBeats(scenario)) stage.addNode(address, node);
    await this.#unlessEnded(hosts.settled());
    hosts.broadcast({ do: "clock", zeroUnixMs: unixMs() });
    this.#client = this.#worker.add(CLIENT, 1, (context) => new Client(context, scenario));
    this.#client.start();
  }

  interrupt(): void {
    this.#end("interrupted");
  }

  fail(error: unknown): void {
    this.#failure ??= { error };
    this.interrupt();
  }

  /** Waits for the run to end, and closes its log. Then throws, if it ended because something broke. */
  async finish(): Promise<void> {
    const reason = await this.ending;
    const { stage, hosts } = this;
    const { maxLagMs } = this.#collector;
    try {
      stage.close();
      hosts.broadcast({ do: "stop" });
      await this.#awaitSpool(hosts.settled());
      for (const host of hosts.all) if (!host.child && !host.obeyedAll) this.lose(host);
      const ended = this.#heard((event) => event.type === "end");
      this.runner?.end(reason, Math.round(maxLagMs));
      await this.#awaitSpool(ended);
    } finally {
      await hosts.close();
      this.#worker.close();
      this.#collector.close();
    }
    if (this.#failure) throw this.#failure.error;
  }

  /** For a step of stopping. A spool that is a stream brings nothing more without its server. */
  #awaitSpool(step: Promise<unknown>): Promise<unknown> {
    const { spoolFile, outages } = this.#ground;
    const wallMs = this.#failure ? 1000 : PATIENCE_WALL_MS;
    return outages && spoolFile === undefined ? outages.waitAtMost(wallMs, step) : within(wallMs, step);
  }

  #observe(event: Event): void {
    this.#runner?.actor.observe(event);
    if (this.#awaited.size === 0) return;
    for (const [matches, resolve] of this.#awaited) {
      if (matches(event) && this.#awaited.delete(matches)) resolve();
    }
  }

  #hear(report: Report, host: HostHandle): void {
    if (report.is === "matched") {
      this.runner?.matched(report.matches);
      this.#faultsInForce().then(() => host.order({ do: "proceed", hold: report.hold }));
    } else if (report.is === "leaving") this.lose(host);
    else this.stage.hear(report);
  }

  async #faultsInForce(): Promise<void> {
    await this.stage.dying;
    await within(PATIENCE_WALL_MS, Promise.all([this.hosts.settled(), this.#worker.outbox.drained()]));
    await roundTrip(this.#ground.connection);
  }

  #heard(matches: (event: Event) => boolean): Promise<void> {
    return new Promise((resolve) => this.#awaited.set(matches, resolve));
  }

  #unlessEnded(step: Promise<unknown>): Promise<unknown> {
    return Promise.race([step, this.ending]);
  }
}
