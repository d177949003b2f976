/** Turns the event log into what the page draws, in bounded memory. */
import type { Event, HoldEvent, NodeEvent } from "../../shared/protocol/events.ts";
import type { Checker } from "../checker/checker.ts";
import type { Story } from "../checker/explain/story.ts";
import { ContainerSpans, type SpanLimits } from "./container-spans.ts";
import { Sampler } from "./sampler.ts";
import type { HoldSpan, Mark, NodeTrack, Timeline } from "./view.ts";

export interface Limits extends SpanLimits {
  /** Samples times queues. */
  values: number;
  /** A dashboard keeps the recent past in full; a report keeps the whole run, more coarsely. */
  whenFull: "forget" | "thin";
}

export const REPORT_LIMITS: Limits = { plain: 300_000, warned: 50_000, values: 240_000, whenFull: "thin" };
export const DASHBOARD_LIMITS: Limits = { plain: 2000, warned: 1000, values: 16_000, whenFull: "forget" };

/** The events that can change a queue's use, demand or guarantee, or the work saved and lost. */
const SAMPLED = new Set<Event["type"]>([
  "container",
  "ask",
  "attempt",
  "app",
  "node",
  "rm",
  "queue",
  "process",
]);

/** People zoom in on preemption, so a report keeps every sample from a notice until this long after its deadline. */
const AFTERMATH_MS = 10_000;

export class Recorder {
  readonly #checker: Checker;
  readonly #limits: Limits;
  readonly #sampler: Sampler;
  readonly #containers: ContainerSpans;
  readonly #nodes: NodeTrack[] = [];
  readonly #nodeIndexes = new Map<string, number>();
  readonly #openHolds = new Map<number, HoldSpan>();
  readonly #endedHolds: HoldSpan[] = [];
  readonly #marks: Mark[] = [];
  /** A log that was rotated does not start at 0. */
  #fromMs: number | undefined;
  #nowMs = 0;
  #changedMs = 0;
  #preemptingUntilMs = 0;
  #epoch: number | undefined;

  constructor(checker: Checker, limits: Limits) {
    this.#checker = checker;
    this.#limits = limits;
    this.#sampler = new Sampler(limits.values);
    this.#containers = new ContainerSpans(checker, limits);
  }

  /** Must come before the checker's turn: only a later event shows that a moment's state is complete. */
  observe(event: Event): void {
    this.#fromMs ??= event.t;
    // The clocks of a live run's processes differ a little.
    this.#nowMs = Math.max(this.#nowMs, event.t);
    if (SAMPLED.has(event.type)) {
      if (this.#nowMs > this.#changedMs) this.#sample();
      this.#changedMs = this.#nowMs;
    }
    if (event.type === "notice") this.#preemptingUntilMs = event.deadline + AFTERMATH_MS;
    this.#record(event, this.#nowMs);
  }

  storyOf(container: string): Story | undefined {
    return this.#containers.storyOf(container);
  }

  /** A live cluster's clock runs on between events. */
  timeline(clockMs = 0, shownNodes?: number[]): Timeline {
    const [fromMs, toMs] = [this.#fromMs ?? 0, Math.max(clockMs, this.#nowMs)];
    return {
      fromMs,
      toMs,
      samples: this.#sampler.samples(this.#checker.progress(), this.#changedMs, toMs),
      nodes: this.#nodes,
      ...this.#containers.since(fromMs, shownNodes),
      holds: [...this.#endedHolds, ...this.#openHolds.values()],
      marks: this.#marks,
    };
  }

  #sample(): void {
    const precious = this.#nowMs < this.#preemptingUntilMs;
    if (!this.#sampler.isDue(this.#nowMs, precious)) return;
    this.#sampler.add(this.#changedMs, this.#checker.progress(), precious);
    if (!this.#sampler.full) return;
    if (this.#limits.whenFull === "thin") this.#sampler.thin();
    else this.#fromMs = this.#sampler.forgetHalf();
  }

  #record(event: Event, t: number): void {
    if (event.type === "container") this.#containers.move(event, this.#nodeIndex(event.node), t);
    else if (event.type === "process") this.#containers.process(event, t);
    else if (event.type === "notice") this.#containers.warn(event, t);
    else if (event.type === "cancel") this.#containers.cancel(event, t);
    else if (event.type === "reassign") this.#containers.reassign(event);
    else if (event.type === "hold") this.#hold(event, t);
    else if (event.type === "node") this.#node(event, t);
    else if (event.type === "rm" && event.state === "active") this.#takeOver(event.actor, event.epoch, t);
    else if (event.type === "fault") {
      this.#keep(this.#marks, { kind: "fault", t, text: `${event.do} ${[event.target].flat().join(", ")}` });
    }
  }

  /** A refresh repeats the event with the same epoch. */
  #takeOver(rm: string, epoch: number, t: number): void {
    if (this.#epoch !== undefined && epoch > this.#epoch) {
      this.#keep(this.#marks, { kind: "failover", t, text: `${rm} became active, in epoch ${epoch}` });
      this.#containers.takeOver(t);
      for (const hold of this.#openHolds.keys()) this.#endHold(hold, t);
    }
    this.#epoch = epoch;
  }

  #hold({ hold, state, kind, queue, node, memory }: HoldEvent, t: number): void {
    this.#endHold(hold, t);
    if (state !== "placed") return;
    this.#openHolds.set(hold, { kind, queue, node: this.#nodeIndex(node), mb: memory, fromMs: t });
  }

  #endHold(hold: number, t: number): void {
    const span = this.#openHolds.get(hold);
    this.#openHolds.delete(hold);
    if (span && t > span.fromMs) this.#keep(this.#endedHolds, { ...span, toMs: t });
  }

  #node({ node, state, memory }: NodeEvent, t: number): void {
    const track = this.#nodes[this.#nodeIndex(node)] as NodeTrack;
    track.memoryMb = Math.max(track.memoryMb, memory);
    const outage = track.outages.at(-1);
    if (outage) outage.toMs ??= t;
    if (state !== "RUNNING" && state !== "NEW") this.#keep(track.outages, { fromMs: t });
  }

  #nodeIndex(name: string): number {
    const index = this.#nodeIndexes.get(name) ?? this.#nodes.push({ name, memoryMb: 1, outages: [] }) - 1;
    this.#nodeIndexes.set(name, index);
    return index;
  }

  /** Past the limit, the oldest quarter goes. */
  #keep<Item>(list: Item[], item: Item): void {
    if (list.push(item) > this.#limits.warned) list.splice(0, list.length >> 2);
  }
}
