/** The simulated runtime: every actor in one process, on a virtual clock. A seed replays a run exactly. */
import type { Event } from "../../protocol/events.ts";
import { type Address, RM, roleOf } from "../../protocol/ids.ts";
import type { Message } from "../../protocol/messages.ts";
import type { Job } from "../../protocol/work.ts";
import type { Actor, Context, Log } from "../actor.ts";
import { Edge, type SteppingContext } from "../edge/edge.ts";
import type { Host } from "../edge/host.ts";
import { Network, type NetworkRule } from "../edge/network.ts";
import { type Match, Triggers } from "../edge/triggers.ts";
import { beatPhaseMs } from "../random.ts";
import { Clock } from "./clock.ts";
import { KILLED_CODE, Processes } from "./processes.ts";
import type { Beater, Ring } from "./ring.ts";
import { MemoryJournal, MemoryStore } from "./storage.ts";
import type { TimerOwner } from "./timers.ts";

/** Copies what would cross a process boundary, the way that the live runtime would. */
export interface Transcoder {
  message(message: Message): Message;
  value(value: unknown): unknown;
}

export interface SimulationOptions {
  seed: number;
  record(event: Event): void;
  matched(matches: readonly Match[]): void;
  createAm(context: Context, job: Job): Actor;
  recordMessages?: boolean | undefined;
  /** Runs quiet beats too. The log is the same. */
  everyBeat?: boolean | undefined;
  transcoder?: Transcoder | undefined;
}

/** One life of an actor. */
interface Tenant extends TimerOwner {
  readonly edge: Edge;
  beat: { ring: Ring; beater: Beater } | undefined;
}

const ignore = () => {};
const SILENT: Log = { debug: ignore, info: ignore, warn: ignore, error: ignore };

export class Simulation {
  readonly clock = new Clock({
    deliver: (message) => this.#deliver(message),
    beaten: (beater) => this.#listen(beater),
  });
  readonly triggers = new Triggers();
  readonly processes = new Processes({
    start: (attempt, job) => this.spawn(attempt, (context) => this.#options.createAm(context, job)),
    kill: (attempt) => this.kill(attempt),
  });
  readonly #options: SimulationOptions;
  readonly #network: Network;
  readonly #journal: MemoryJournal;
  readonly #store: MemoryStore;
  readonly #tenants = new Map<Address, Tenant>();
  readonly #lives = new Map<Address, number>();
  #spawned = 0;
  #rms: Edge[] = [];
  readonly #activeRms = new Set<Address>();

  constructor(options: SimulationOptions) {
    const copy = options.transcoder?.value ?? ((value: unknown) => value);
    this.#options = options;
    this.#network = new Network(options.seed);
    this.#journal = new MemoryJournal(copy);
    this.#store = new MemoryStore(copy);
  }

  /** Starts the next life at an address, after whatever is already queued. */
  spawn<A extends Actor>(address: Address, create: (context: SteppingContext) => A): Edge<A> {
    const life = (this.#lives.get(address) ?? 0) + 1;
    this.#lives.set(address, life);
    const host = this.#hostFor(address, () => tenant);
    const edge = new Edge(host, address, life, create);
    const tenant: Tenant = { edge, rank: this.#spawned++, timersSet: 0, beat: undefined };
    this.#tenants.set(address, tenant);
    if (roleOf(address) === "rm") this.#rms = [...this.#rms, edge];
    // Paused until its turn, so that no input comes before its first step.
    edge.pause();
    edge.start();
    this.clock.post(() => edge.resume());
    return edge;
  }

  isUp(address: Address): boolean {
    return this.#tenants.has(address);
  }

  kill(address: Address): void {
    this.#tenants.get(address)?.edge.kill();
    this.#evict(address, KILLED_CODE);
  }

  pause(address: Address): void {
    this.#tenants.get(address)?.edge.pause();
    this.#forgetListeners();
  }

  resume(address: Address): void {
    const edge = this.#tenants.get(address)?.edge;
    this.clock.post(() => edge?.resume());
  }

  setNetwork(rules: readonly NetworkRule[]): void {
    this.#network.rules = rules;
    this.#forgetListeners();
  }

  #hostFor(address: Address, tenant: () => Tenant): Host {
    const { clock } = this;
    const { transcoder, record } = this.#options;
    return {
      speed: 0,
      journal: this.#journal,
      store: this.#store,
      launcher: this.processes.launcherOn(address),
      log: SILENT,
      network: this.#network,
      triggers: this.triggers,
      recordMessages: this.#options.recordMessages ?? false,
      isOutside: this.#nobody,
      now: this.#now,
      at: (atMs, callback) => clock.at(atMs, tenant(), callback),
      beatEvery: (_, periodMs) => this.#beatEvery(tenant(), periodMs),
      record: roleOf(address) === "rm" ? this.#recordFromRm : record,
      transmit: transcoder ? (message) => clock.post(transcoder.message(message)) : this.#transmit,
      matched: (matches, proceed) => {
        this.#options.matched(matches);
        clock.post(proceed);
      },
      exited: (_, code) => this.#evict(address, code),
      successor: () => this.#tenants.get(address)?.edge,
    };
  }

  // Shared by every host, so that the calls to them stay monomorphic.
  readonly #nobody = () => false;
  readonly #now = () => this.clock.nowMs;
  readonly #transmit = (message: Message) => this.clock.post(message);
  readonly #recordFromRm = (event: Event) => {
    if (event.type === "rm") {
      if (event.state === "active") this.#activeRms.add(event.actor);
      else this.#activeRms.delete(event.actor);
      this.#forgetListeners();
    }
    this.#options.record(event);
  };

  #deliver(message: Message): void {
    if (message.to === RM) for (const rm of this.#rms) rm.receive(message);
    else this.#tenants.get(message.to)?.edge.receive(message);
  }

  #evict(address: Address, code: number): void {
    const tenant = this.#tenants.get(address);
    if (!tenant) return;
    this.#tenants.delete(address);
    tenant.beat?.ring.remove(tenant.beat.beater);
    tenant.beat = undefined;
    if (roleOf(address) === "rm") {
      this.#rms = this.#rms.filter((rm) => rm !== tenant.edge);
      this.#activeRms.delete(address);
      this.#forgetListeners();
    }
    const tellLauncher = this.processes.ended(address, code);
    if (tellLauncher) this.clock.post(tellLauncher);
  }

  #beatEvery(tenant: Tenant, periodMs: number): void {
    const { edge } = tenant;
    const ring = this.clock.ring(Math.max(1, Math.round(periodMs)));
    const phaseMs = beatPhaseMs(this.#options.seed, edge.address, ring.periodMs);
    tenant.beat?.ring.remove(tenant.beat.beater);
    tenant.beat = { ring, beater: { phaseMs, edge, listener: undefined } };
    ring.add(tenant.beat.beater, this.clock.nowMs);
  }

  /** Beats may be skipped only on a clear link to the one RM that would answer them. */
  #listen(beater: Beater): void {
    beater.listener = undefined;
    if (this.#options.everyBeat || this.#activeRms.size !== 1 || !beater.edge.ready) return;
    const { address } = beater.edge;
    let active: Edge | undefined;
    for (const rm of this.#rms) {
      if (!rm.ready || this.#network.touches(address, rm.address)) return;
      if (this.#activeRms.has(rm.address)) active = rm;
    }
    beater.listener = active?.actor.listener?.(address);
  }

  #forgetListeners(): void {
    for (const { beat } of this.#tenants.values()) {
      if (beat) beat.beater.listener = undefined;
    }
  }
}
