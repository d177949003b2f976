/** The simulated runtime: every actor in one process, on a virtual clock. A seed replays a run exactly. */
import { NameMap } from "../../name-map.ts";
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
  readonly #host: Host;
  /** The life that each address has now. */
  readonly #edges = new NameMap<Edge>();
  readonly #beats = new Map<Address, { ring: Ring; beater: Beater }>();
  readonly #lives = new Map<Address, number>();
  #spawned = 0;
  #rms: Edge[] = [];
  readonly #activeRms = new Set<Address>();

  constructor(options: SimulationOptions) {
    this.#options = options;
    this.#host = this.#createHost();
  }

  /** Starts the next life at an address, after whatever is already queued. */
  spawn<A extends Actor>(address: Address, create: (context: SteppingContext) => A): Edge<A> {
    const life = (this.#lives.get(address) ?? 0) + 1;
    this.#lives.set(address, life);
    const launcher = this.processes.launcherOn(address);
    const edge = new Edge(
      this.#host,
      { address, life, rank: this.#spawned++, launcher, log: SILENT },
      create,
    );
    this.#edges.set(address, edge);
    if (roleOf(address) === "rm") this.#rms = [...this.#rms, edge];
    // Paused until its turn, so that no input comes before its first step.
    edge.pause();
    edge.start();
    this.clock.post(() => edge.resume());
    return edge;
  }

  isUp(address: Address): boolean {
    return this.#edges.has(address);
  }

  kill(address: Address): void {
    this.#edges.get(address)?.kill();
    this.#evict(address, KILLED_CODE);
  }

  pause(address: Address): void {
    this.#edges.get(address)?.pause();
    const beat = this.#beats.get(address);
    if (beat) beat.beater.listener = undefined;
    else if (roleOf(address) === "rm") this.#forgetListeners();
  }

  resume(address: Address): void {
    const edge = this.#edges.get(address);
    this.clock.post(() => edge?.resume());
  }

  setNetwork(rules: readonly NetworkRule[]): void {
    this.#host.network.enforce(rules);
    this.#forgetListeners();
  }

  #createHost(): Host {
    const { clock } = this;
    const { seed, transcoder, record, matched, recordMessages = false } = this.#options;
    const copy = transcoder?.value ?? ((value: unknown) => value);
    return {
      speed: 0,
      journal: new MemoryJournal(copy),
      store: new MemoryStore(copy),
      network: new Network(seed),
      triggers: this.triggers,
      recordMessages,
      isOutside: () => false,
      now: () => clock.nowMs,
      at: (atMs, callback, { rank }) => clock.at(atMs, rank, callback),
      beatEvery: (edge, periodMs) => this.#beatEvery(edge, periodMs),
      record: (event) => {
        if (event.type === "rm") this.#rmChanged(event.actor, event.state === "active");
        record(event);
      },
      transmit: (message) => clock.post(transcoder ? transcoder.message(message) : message),
      matched: (matches, proceed) => {
        matched(matches);
        clock.post(proceed);
      },
      exited: ({ address }, code) => this.#evict(address, code),
      successor: (address) => this.#edges.get(address),
    };
  }

  #rmChanged(address: Address, active: boolean): void {
    if (active) this.#activeRms.add(address);
    else this.#activeRms.delete(address);
    this.#forgetListeners();
  }

  #deliver(message: Message): void {
    if (message.to === RM) for (const rm of this.#rms) rm.receive(message);
    else this.#edges.get(message.to)?.receive(message);
  }

  #evict(address: Address, code: number): void {
    const edge = this.#edges.get(address);
    if (!edge) return;
    this.#edges.delete(address);
    this.#stopBeating(address);
    if (roleOf(address) === "rm") {
      this.#rms = this.#rms.filter((rm) => rm !== edge);
      this.#rmChanged(address, false);
    }
    const tellLauncher = this.processes.ended(address, code);
    if (tellLauncher) this.clock.post(tellLauncher);
  }

  #beatEvery(edge: Edge, periodMs: number): void {
    const ring = this.clock.ring(Math.max(1, Math.round(periodMs)));
    const phaseMs = beatPhaseMs(this.#options.seed, edge.address, ring.periodMs);
    const beater = { phaseMs, edge, listener: undefined };
    this.#stopBeating(edge.address);
    this.#beats.set(edge.address, { ring, beater });
    ring.add(beater, this.clock.nowMs);
  }

  #stopBeating(address: Address): void {
    const beat = this.#beats.get(address);
    beat?.ring.remove(beat.beater);
    this.#beats.delete(address);
  }

  /** Beats may be skipped only on a clear link to the one RM that would answer them. */
  #listen(beater: Beater): void {
    beater.edge.noteIfIdle();
    if (beater.listener?.current && beater.edge.ready) return;
    beater.listener = undefined;
    if (this.#options.everyBeat || this.#activeRms.size !== 1 || !beater.edge.ready) return;
    const { address } = beater.edge;
    let active: Edge | undefined;
    for (const rm of this.#rms) {
      if (!rm.ready || this.#host.network.touches(address, rm.address)) return;
      if (this.#activeRms.has(rm.address)) active = rm;
    }
    beater.listener = active?.actor.listener?.(address);
  }

  #forgetListeners(): void {
    for (const { beater } of this.#beats.values()) beater.listener = undefined;
  }
}
