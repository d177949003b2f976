/** The runner's side of joining: it seats the processes that come, and notices those that go. */
import { RUNNER } from "../../../../shared/protocol/ids.ts";
import { unixMs } from "../../../../shared/runtime/nats/clock.ts";
import { FeedWriter } from "../../../../shared/runtime/nats/feed.ts";
import { ask, serve } from "../../../../shared/runtime/nats/service.ts";
import { Stream } from "../../../../shared/runtime/nats/streams.ts";
import { InputError } from "../../../../shared/scenario/input-error.ts";
import type { Order } from "../control.ts";
import type { Ground } from "../ground.ts";
import { HostHandle } from "../host-handle.ts";
import type { LiveCluster } from "../live-cluster.ts";
import { type JoinReply, JoinRequest, lifeSubject, VERSION } from "./join-protocol.ts";
import { type PackedOrder, packOrder } from "./order-codec.ts";
import type { Seat, Seats } from "./seats.ts";

/** A host that is silent for this long may be paused, cut off or dead. Nothing waits for it any more. */
const SILENCE_WALL_MS = 3000;
const WATCH_WALL_MS = 500;
const CALL_WALL_MS = 100;
/** They take long enough for a process to find a server again that has just come back. */
const MISSES_OF_THE_DEAD = 6;

export class Door {
  readonly #cluster: LiveCluster;
  readonly #seats: Seats;
  readonly #stream: Stream;
  readonly #orders: FeedWriter<PackedOrder>;
  /** Where the orders of each process that has ever joined begin. */
  readonly #admitted = new Map<string, number>();
  readonly #changed: () => void;
  readonly #call: (host: HostHandle) => Promise<unknown>;
  readonly #stopServing: () => void;
  readonly #watch = setInterval(() => this.#noticeSilence(), WATCH_WALL_MS);
  #begun = false;

  constructor(subject: string, ground: Ground, cluster: LiveCluster, seats: Seats, changed: () => void) {
    this.#cluster = cluster;
    this.#seats = seats;
    this.#changed = changed;
    this.#stream = new Stream(ground.connection, ground.subjects, "orders");
    this.#orders = new FeedWriter(this.#stream);
    this.#call = ({ id }) => ask(ground.connection, lifeSubject(subject, id), {});
    this.#stopServing = serve(ground.connection, subject, (request) => this.#answer(request));
  }

  /** The scenario's own actors have started. Those of any further seats start now. */
  begun(): void {
    this.#begun = true;
    for (const seat of this.#seats.all) this.#occupy(seat);
  }

  close(): void {
    this.#stopServing();
    clearInterval(this.#watch);
    for (const { host } of this.#seats.all) if (host) this.#loseIfDead(host);
  }

  /** The end of a run waits for every host, and one that has only just died is not yet known to be silent. */
  #loseIfDead(host: HostHandle): void {
    let misses = 0;
    // The calls overlap, because one that reaches a process as it dies gets no answer at all.
    const calls = setInterval(async () => {
      if (host.obeyedAll) return clearInterval(calls);
      misses = (await this.#call(host).catch(() => {})) === "nobody" ? misses + 1 : 0;
      if (misses === MISSES_OF_THE_DEAD && !host.obeyedAll) this.#cluster.lose(host);
    }, CALL_WALL_MS).unref();
  }

  async #answer(value: unknown): Promise<JoinReply> {
    const { data: request, error } = JoinRequest.safeParse(value);
    if (!request) return { refusal: `not a request to join: ${error.issues[0]?.message}` };
    if (request.version !== VERSION) {
      return {
        refusal: `the cluster runs usurp ${VERSION}, and this is ${request.version}. Use one version`,
      };
    }
    const { setup } = this.#cluster;
    const ordersAfter = this.#admitted.get(request.id) ?? (await this.#stream.lastSequence());
    try {
      if (!this.#admitted.has(request.id)) this.#admit(request, ordersAfter);
    } catch (refusal) {
      if (refusal instanceof InputError) return { refusal: refusal.message };
      this.#cluster.fail(refusal);
    }
    if (!this.#cluster.hosts.get(request.id)) {
      return { refusal: `another process has joined as ${request.name}. Give each its own --name` };
    }
    return { setup, ordersAfter, unixMs: unixMs() };
  }

  #admit(request: JoinRequest, ordersAfter: number): void {
    const { hosts, clock, stage } = this.#cluster;
    const seat = this.#seats.take(request, (node) => stage.addressOfNode(node) !== undefined);
    if (seat.host) this.#cluster.lose(seat.host);
    const deliver = (order: Order) => void this.#orders.append(packOrder(request.id, order));
    seat.host = hosts.add(new HostHandle(request.id, clock.now(), deliver));
    seat.host.order({ do: "name", name: request.name });
    this.#admitted.set(request.id, ordersAfter);
    if (this.#begun) this.#occupy(seat);
    this.#changed();
  }

  #occupy({ rm, nodes }: Seat): void {
    const { stage } = this.#cluster;
    const added = nodes.filter(({ name }) => stage.addressOfNode(name) === undefined);
    this.#cluster.revive([rm ?? [], ...nodes.map(({ name }) => stage.addressOfNode(name) ?? [])].flat());
    if (added.length > 0) this.#cluster.runner?.inject({ do: "add", nodes: added });
  }

  /** Measured against the runner's own turns, which take the same road, so that an outage silences nobody. */
  #noticeSilence(): void {
    const { hosts } = this.#cluster;
    const heardAtMs = hosts.get(RUNNER)?.heardAtMs ?? 0;
    for (const { host } of this.#seats.all) {
      if (host && heardAtMs - host.heardAtMs > SILENCE_WALL_MS) host.pause();
      else if (host?.paused) {
        host.resume();
        hosts.noteResume();
      }
    }
  }
}
