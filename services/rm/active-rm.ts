import type { Address } from "../../shared/protocol/ids.ts";
import type { Message } from "../../shared/protocol/messages.ts";
import { type Context, type Listener, patience, type Timer } from "../../shared/runtime/actor.ts";
import { Caller } from "../../shared/runtime/rpc.ts";
import type { PreemptionSettings, Revision, Scenario, Settings } from "../../shared/scenario/model.ts";
import { Admission } from "./apps/admission.ts";
import { Applications } from "./apps/applications.ts";
import { Attempts } from "./apps/attempts.ts";
import { Queues } from "./apps/queues.ts";
import { Containers } from "./containers.ts";
import { Durable } from "./durable.ts";
import { Foresight } from "./foresight.ts";
import type { Leadership } from "./leadership.ts";
import { Ledger } from "./ledger/ledger.ts";
import { NodeAdmin } from "./nodes/node-admin.ts";
import { Nodes } from "./nodes/nodes.ts";
import { Notices } from "./notices.ts";
import type { PolicyFactory } from "./policy.ts";
import { Recovery } from "./recovery.ts";
import { Scheduling } from "./scheduling.ts";
import { listenerFor } from "./server/listeners.ts";
import { Server } from "./server/server.ts";

export interface RmOptions {
  readonly settings: Settings & Pick<Scenario, "seed" | "nodes" | "faults">;
  readonly policy: PolicyFactory;
  /** Each epoch adds its number to this, so that no two RMs issue the same app id. */
  readonly clusterTimestamp: number;
}

/** One RM's term in office: its parts, which reach each other through here, and their clock. */
export class ActiveRm {
  readonly context: Context;
  readonly settings: RmOptions["settings"];
  readonly epoch: number;
  readonly clusterTimestamp: number;
  preemption: PreemptionSettings;

  readonly durable: Durable;
  readonly ledger: Ledger;
  readonly caller: Caller;
  readonly foresight: Foresight;
  readonly queues = new Queues(this);
  readonly apps = new Applications(this);
  readonly attempts = new Attempts(this);
  readonly admission = new Admission(this);
  readonly nodes = new Nodes(this);
  readonly nodeAdmin = new NodeAdmin(this);
  readonly containers = new Containers(this);
  readonly notices = new Notices(this);
  readonly recovery = new Recovery(this);
  readonly server = new Server(this);
  readonly scheduling: Scheduling;

  readonly #leadership: Leadership;
  #retired = false;
  /** Timers that came due while the lease had run out. */
  #overdue: (() => void)[] = [];

  constructor(context: Context, leadership: Leadership, { settings, policy, clusterTimestamp }: RmOptions) {
    this.context = context;
    this.settings = settings;
    this.#leadership = leadership;
    this.epoch = leadership.epoch;
    this.clusterTimestamp = clusterTimestamp + this.epoch;
    this.durable = new Durable(leadership);
    const { scheduler, preemption } = this.#revision;
    this.preemption = preemption;
    this.ledger = new Ledger(context, this.queues.own(scheduler));
    this.caller = new Caller(context);
    this.foresight = new Foresight(settings);
    this.scheduling = new Scheduling(this, policy);
  }

  get #revision(): Revision {
    return this.settings.revisions[this.durable.get("revision", "current") ?? -1] ?? this.settings;
  }

  start(): void {
    const { heartbeatMs, nodeExpiryMs, amExpiryMs, allocationExpiryMs } = this.settings.cluster;
    this.#announce();
    this.recovery.start();
    this.scheduling.start();
    this.#every(heartbeatMs, () => this.caller.retry(heartbeatMs));
    this.#expire(nodeExpiryMs, (cutoffMs) => this.nodes.expire(cutoffMs));
    this.#expire(amExpiryMs, (cutoffMs) => this.attempts.expire(cutoffMs));
    this.#expire(allocationExpiryMs, () => this.containers.expire());
  }

  #announce(): void {
    const revision = this.durable.get("revision", "current");
    this.context.emit({ type: "rm", state: "active", epoch: this.epoch, revision });
  }

  /** Switches to one of the scenario's revisions, once that is stored. */
  refresh(revision: number, done: () => void): void {
    this.durable.put("revision", "current", revision, () => {
      const { scheduler, preemption } = this.#revision;
      this.preemption = preemption;
      this.#announce();
      this.queues.replace(scheduler);
      this.admission.review();
      done();
    });
  }

  /** An RM that may have been replaced does nothing until it knows. */
  inOffice(nowMs: number): boolean {
    return !this.#retired && this.#leadership.holdsLease(nowMs);
  }

  /** Nobody could be heard meanwhile, so their silence is not held against them. */
  resume(): void {
    const now = this.context.now();
    for (const peer of [...this.nodes.all(), ...this.attempts.all()]) peer.heardMs = now;
    for (const callback of this.#overdue.splice(0)) this.after(0, callback);
  }

  retire(): void {
    this.#retired = true;
    this.#overdue = [];
  }

  receive(message: Message): void {
    if (!this.inOffice(this.context.now())) return;
    if (message.kind === "reply") this.caller.receive(message);
    else this.server.serve(message);
  }

  listener(peer: Address): Listener | undefined {
    return listenerFor(this, peer);
  }

  after(delayMs: number, callback: () => void): Timer {
    let cancelled = false;
    const run = () => {
      if (cancelled || this.#retired) return;
      if (this.inOffice(this.context.now())) callback();
      else this.#overdue.push(run);
    };
    const timer = this.context.after(delayMs, run);
    return {
      cancel: () => {
        cancelled = true;
        timer.cancel();
      },
    };
  }

  #every(periodMs: number, callback: () => void): void {
    this.after(periodMs, () => {
      this.#every(periodMs, callback);
      callback();
    });
  }

  /** Sweeps three times in each timeout, as YARN does. */
  #expire(timeoutMs: number, sweep: (cutoffMs: number) => void): void {
    const stretchedMs = patience(this.context, timeoutMs);
    if (stretchedMs < Infinity)
      this.#every(Math.ceil(stretchedMs / 3), () => sweep(this.context.now() - stretchedMs));
  }
}
