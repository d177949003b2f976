/** The live runtime: runs any number of actors in this process, on one NATS connection. */
import { type Address, RM, roleOf } from "../../protocol/ids.ts";
import type { Message } from "../../protocol/messages.ts";
import type { Actor, Context, Journal, Launcher, Log, Store } from "../actor.ts";
import { Edge, type SteppingContext } from "../edge/edge.ts";
import type { Host } from "../edge/host.ts";
import { Network } from "../edge/network.ts";
import { Triggers } from "../edge/triggers.ts";
import { beatPhaseMs } from "../random.ts";
import { Beats } from "./beats.ts";
import { Bundles } from "./bundles.ts";
import type { Clock } from "./clock.ts";
import type { NatsConnection } from "./connect.ts";
import { NatsJournal } from "./journal.ts";
import type { Outbox } from "./outbox.ts";
import { type Home, Resident } from "./resident.ts";
import { NatsStore } from "./store.ts";
import { Stream } from "./streams.ts";
import type { Subjects } from "./subjects.ts";
import { type Receiver, Transport } from "./transport.ts";

export interface LiveHostOptions extends Pick<Host, "matched" | "exited" | "recordMessages"> {
  readonly connection: NatsConnection;
  readonly subjects: Subjects;
  readonly clock: Clock;
  readonly outbox: Outbox;
  readonly seed: number;
  /**
   * How many lanes of bundles the cluster has. Without it the actors here pass for outside ones, whose messages
   * their peers record and disturb.
   */
  readonly lanes?: number;
  /** An actor threw. */
  failed(error: unknown): void;
}

export class LiveHost {
  readonly network: Network;
  readonly triggers = new Triggers();
  readonly #options: LiveHostOptions;
  readonly #transport: Transport;
  readonly #bundles: Bundles | undefined;
  readonly #residents = new Map<Address, Resident>();
  readonly #outsiders = new Set<Address>();
  readonly #beats: Beats;
  readonly #home: Home;
  readonly #shared: Host;

  constructor(options: LiveHostOptions) {
    const { connection, subjects, clock, outbox, lanes, matched, recordMessages, failed } = options;
    this.#options = options;
    this.#transport = new Transport(connection, subjects);
    this.#bundles = lanes ? new Bundles(connection, subjects, this.#transport, { lanes, failed }) : undefined;
    this.#beats = new Beats(clock);
    const heardStranger = (from: Address) => {
      if (lanes && roleOf(from) === "am") this.#outsiders.add(from);
    };
    this.#home = { clock, outbox, heardStranger, failed };
    this.network = new Network(options.seed);
    this.#shared = {
      ...durableState(options),
      speed: clock.speed,
      network: this.network,
      triggers: this.triggers,
      recordMessages,
      matched,
      isOutside: (peer) => this.#isOutside(peer),
      now: () => clock.now(),
      at: (atMs, callback) => clock.at(atMs, callback),
      beatEvery: (edge, periodMs) => this.#beatEvery(edge, periodMs),
      successor: (address) => this.edge(address),
      record: (event) => {
        const resident = event.type === "rm" && this.#residents.get(event.actor);
        if (resident) resident.standby = event.state === "standby";
        outbox.record(event);
      },
      transmit: (message) => this.#transmit(message),
      exited: (edge, code) => {
        this.drop(edge.address);
        options.exited(edge, code);
      },
    };
  }

  edge(address: Address): Edge | undefined {
    return this.#residents.get(address)?.edge;
  }

  edges(): Edge[] {
    return Array.from(this.#residents.values(), ({ edge }) => edge);
  }

  /** The actor listens from now on. Its life begins with `start` on the edge. */
  add<A extends Actor>(
    { address, life }: Pick<Context, "address" | "life">,
    services: { launcher: Launcher; log: Log },
    create: (context: SteppingContext) => A,
  ): Edge<A> {
    this.drop(address);
    const edge = new Edge(this.#shared, { address, life, ...services }, create);
    const resident = new Resident(edge, this.#home);
    this.#residents.set(address, resident);
    this.#listen(address, resident);
    if (roleOf(address) === "rm") this.#listenAsRms();
    return edge;
  }

  /** Ends a life as a crash would. */
  drop(address: Address): void {
    const resident = this.#residents.get(address);
    if (!resident) return;
    this.#residents.delete(address);
    resident.edge.kill();
    if (resident.chorus) this.#beats.leave(resident.edge, resident.chorus);
    this.#transport.stopListening(address);
    if (roleOf(address) === "rm") this.#listenAsRms();
  }

  #transmit(message: Message): void {
    const { clock, outbox } = this.#options;
    const { latestMs: sentMs, dueMs } = clock;
    outbox.release(() => {
      if (!this.#bundles) this.#transport.send(message, undefined);
      else if (this.#isOutside(message.to)) this.#transport.send(message, sentMs);
      else this.#bundles.send(message, sentMs, dueMs);
    });
  }

  #isOutside(peer: Address): boolean {
    return this.#outsiders.size > 0 && this.#outsiders.has(peer);
  }

  #listen(address: Address, receiver: Receiver): void {
    this.#transport.listen(address, receiver);
    this.#bundles?.listen(address);
  }

  /** What is sent to `rm` goes to every RM that is here. */
  #listenAsRms(): void {
    const rms = [...this.#residents.values()].filter(({ edge }) => roleOf(edge.address) === "rm");
    if (rms.length === 0) {
      this.#transport.stopListening(RM);
      return;
    }
    this.#listen(RM, {
      receive(message, sentMs, dueMs) {
        for (const rm of rms) rm.receive(message, sentMs, dueMs);
      },
      refuse(route, reason, answer) {
        for (const rm of rms) rm.refuse(route, reason, answer);
      },
    });
  }

  #beatEvery(edge: Edge, periodMs: number): void {
    const resident = this.#residents.get(edge.address);
    if (resident?.edge !== edge) return;
    if (resident.chorus) this.#beats.leave(edge, resident.chorus);
    resident.chorus = this.#beats.join(
      edge,
      periodMs,
      beatPhaseMs(this.#options.seed, edge.address, periodMs),
    );
  }
}

/** A write is an effect like a message, and waits in the outbox with them. */
function durableState({ connection, subjects, outbox, failed }: LiveHostOptions) {
  const values = new Stream(connection, subjects, "values");
  const natsJournal = new NatsJournal(new Stream(connection, subjects, "journal"), values);
  const natsStore = new NatsStore(values);
  const later = <Result>(operation: () => Promise<Result>, done?: (result: Result) => void) =>
    outbox.release(() => void operation().then(done).catch(failed));
  const journal: Journal = {
    read: (after, done) => later(() => natsJournal.read(after), done),
    append: (expectedLast, batch, done) => later(() => natsJournal.append(expectedLast, batch), done),
    trim: (before) => later(() => natsJournal.trim(before)),
  };
  const store: Store = {
    get: (owner, name, done) => later(() => natsStore.get(owner, name), done),
    put: (owner, name, version, value, done) => later(() => natsStore.put(owner, name, version, value), done),
    drop: (owner) => later(() => natsStore.drop(owner)),
  };
  return { journal, store };
}
