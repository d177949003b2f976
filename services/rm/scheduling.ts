import type { Resource } from "../../shared/protocol/resource.ts";
import { patience, type Timer } from "../../shared/runtime/actor.ts";
import type { PreemptionSettings, SchedulerSettings } from "../../shared/scenario/model.ts";
import type { ActiveRm } from "./active-rm.ts";
import type { App } from "./apps/app.ts";
import { logWaits } from "./blockers.ts";
import type { Ask, Locality } from "./ledger/ask.ts";
import type { Container, Notice } from "./ledger/container.ts";
import { Hold } from "./ledger/hold.ts";
import type { Ledger } from "./ledger/ledger.ts";
import type { Node } from "./ledger/node.ts";
import type { Partition } from "./ledger/partition.ts";
import { fits } from "./ledger/tally.ts";
import { noteGrant } from "./locality.ts";
import { type Blocker, type Cluster, isPolicyNotice, type Policy, type PolicyFactory } from "./policy.ts";

const MISSED_BEATS_OF_A_SILENT_NODE = 4;

/** Runs the policy, and is the cluster that it sees: whatever it decides is checked and carried out here. */
export class Scheduling implements Cluster {
  readonly heartbeatMs: number;
  readonly seed: number;
  readonly draft: Ledger;
  readonly partitions: ReadonlyMap<string, Partition>;
  readonly policy: Policy;
  readonly #rm: ActiveRm;
  readonly #silenceMs: number;
  #untilExplainingMs = 0;

  constructor(rm: ActiveRm, factory: PolicyFactory) {
    this.#rm = rm;
    this.heartbeatMs = rm.settings.cluster.heartbeatMs;
    this.seed = rm.settings.seed;
    this.draft = rm.ledger;
    this.partitions = rm.ledger.partitions;
    this.#silenceMs = patience(rm.context, MISSED_BEATS_OF_A_SILENT_NODE * this.heartbeatMs);
    this.policy = factory(this);
    rm.ledger.watcher = this.policy.accountChanged?.bind(this.policy);
  }

  start(): void {
    this.after(this.#intervalMs, () => {
      this.start();
      if (this.#rm.recovery.waiting) return;
      this.#rm.admission.review();
      this.divide();
      this.policy.round();
      this.#explainWaits();
    });
  }

  /** This visits every waiting app, so it keeps to the preemption interval even if rounds come more often. */
  #explainWaits(): void {
    this.#untilExplainingMs -= this.#intervalMs;
    if (this.#untilExplainingMs > 0) return;
    this.#untilExplainingMs = this.preemption.intervalMs;
    logWaits(this, this.policy, this.#rm.context);
  }

  get #intervalMs(): number {
    return this.policy.intervalMs ?? this.preemption.intervalMs;
  }

  /** Works out again the shares of each partition whose nodes or queues have changed. */
  divide(): void {
    for (const partition of this.partitions.values()) {
      if (partition.stale) partition.divide(this.scheduler, this.policy);
    }
  }

  quiet(node: Node): boolean {
    if (node.state !== "RUNNING" || this.#rm.recovery.waiting) return true;
    if (node.partition.stale) this.divide();
    return this.policy.quiet(node);
  }

  heartbeat(node: Node): void {
    if (this.quiet(node)) return;
    this.divide();
    this.policy.heartbeat(node);
  }

  ended(container: Container, notice: Notice | undefined): void {
    if (isPolicyNotice(notice) && container.state !== "COMPLETED") this.#penalise(container);
    this.policy.ended?.(container, notice);
  }

  #penalise({ account: { queue } }: Container): void {
    const { penaltyMs, intervalMs } = this.preemption;
    if (penaltyMs === 0) return;
    const { total } = queue.partition;
    const beatsToFill = total.memory / this.scheduler.minAllocation.memory / Math.max(1, total.count);
    const forMs =
      penaltyMs === "auto" ? Math.max(intervalMs, Math.ceil(beatsToFill) * this.heartbeatMs) : penaltyMs;
    queue.penaltyUntilMs = this.now() + forMs;
    this.after(forMs, () => this.draft.version++);
  }

  /** Drops holds that can no longer be used, and then tells the policy. */
  loseHolds(holds: readonly Hold[]): void {
    const lost = [...holds];
    for (const hold of lost) this.draft.drop(hold);
    for (const hold of lost) this.policy.holdLost?.(hold);
  }

  get scheduler(): SchedulerSettings {
    return this.draft.scheduler;
  }

  get preemption(): PreemptionSettings {
    return this.#rm.preemption;
  }

  get largestNode(): Resource {
    return this.#rm.foresight.largestNode;
  }

  get version(): number {
    return this.draft.version;
  }

  now(): number {
    return this.#rm.context.now();
  }

  after(delayMs: number, callback: () => void): Timer {
    return this.#rm.after(delayMs, () => {
      this.divide();
      callback();
    });
  }

  node(name: string): Node | undefined {
    return this.#rm.nodes.get(name);
  }

  responsive(node: Node): boolean {
    return node.state === "RUNNING" && this.now() - node.heardMs <= this.#silenceMs;
  }

  allocate(
    ask: Ask,
    node: Node,
    how?: { hold?: Hold | undefined; locality?: Locality | undefined },
  ): Container {
    const nearest = ask.localityOn(node);
    if (!ask.account || !nearest || !fits(ask.size, node.clearing) || node.state !== "RUNNING") {
      const problem = !ask.account ? "wants nothing" : nearest ? "has no room there" : "may not use it";
      throw new Error(`The policy gave ${node.id} to an ask of ${ask.app.name} that ${problem}`);
    }
    if (how?.hold) this.draft.drop(how.hold, "filled");
    const locality = how?.locality ?? nearest;
    noteGrant(ask, locality, this.scheduler);
    if (ask.app.blockedBy !== "pace" || ask.count === 1) ask.app.blockedBy = undefined;
    ask.app.explanation = undefined;
    return this.#rm.containers.grant(ask, node, locality);
  }

  hold(kind: Hold["kind"], ask: Ask, node: Node): Hold {
    const hold = new Hold(kind, ask, node, this.now());
    this.draft.place(hold);
    return hold;
  }

  drop(hold: Hold): void {
    this.draft.drop(hold);
  }

  warn(container: Container, notice: Notice): void {
    if (this.preemption.observeOnly) this.#rm.notices.observe(container, notice);
    else this.#rm.notices.warn(container, notice);
  }

  cancel(container: Container): void {
    if (isPolicyNotice(container.notice)) this.#rm.notices.cancel(container);
  }

  kill(container: Container): boolean {
    return this.#rm.notices.kill(container);
  }

  explain(app: App, blocker: Blocker): void {
    app.explanation = blocker;
  }
}
