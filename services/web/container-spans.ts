/** Each container's life, as the timeline shows it. */
import type { CancelEvent, ContainerEvent, NoticeEvent, ProcessEvent } from "../../shared/protocol/events.ts";
import { ExitStatus } from "../../shared/protocol/exit-status.ts";
import type { AppLabel, ContainerSpan, Timeline, Warned } from "./view.ts";

/** How many ended containers are kept, of those that were left alone and of those that were warned. */
export type SpanLimits = Record<"plain" | "warned", number>;

interface Recorded {
  span: ContainerSpan;
  label: AppLabel;
}

export class ContainerSpans {
  readonly #limits: SpanLimits;
  readonly #all = new Map<string, Recorded>();
  readonly #live = new Set<ContainerSpan>();
  /** Those that an earlier RM knew and the present one has not reported, with the time of the takeover. */
  readonly #unreported = new Map<ContainerSpan, number>();
  readonly #ended = { plain: [] as ContainerSpan[], warned: [] as ContainerSpan[] };
  #completeFromMs = 0;

  constructor(limits: SpanLimits) {
    this.#limits = limits;
  }

  move(event: ContainerEvent, node: number, nowMs: number): void {
    const { container: id, to, exit } = event;
    let span = this.#all.get(id)?.span;
    if (!span) {
      span = { id, app: 0, node, mb: event.memory, fromMs: nowMs, ...(event.am && { am: true }) };
      this.#all.set(id, { span, label: { id: event.app, name: event.name, queue: event.queue } });
      this.#live.add(span);
    }
    this.#unreported.delete(span);
    if (to !== "ALLOCATED" && to !== "ACQUIRED" && to !== "RUNNING") this.#end(span, nowMs, exit);
  }

  warn(event: NoticeEvent, nowMs: number): void {
    const span = this.#all.get(event.container)?.span;
    if (!span) return;
    span.warned ??= { notices: [], saves: [] };
    if (!openNotice(span)) span.warned.notices.push({ fromMs: nowMs, for: event.for });
  }

  cancel(event: CancelEvent, nowMs: number): void {
    const notice = openNotice(this.#all.get(event.container)?.span);
    if (notice) notice.cancelledMs = nowMs;
  }

  process({ container, state }: ProcessEvent, nowMs: number): void {
    if (state !== "saving" && state !== "saved") return;
    const span = this.#all.get(container)?.span;
    if (!span) return;
    // An AM may save a container that was not warned, to give it up in another's place.
    span.warned ??= { notices: [], saves: [] };
    const save = span.warned.saves.at(-1);
    if (state === "saving") span.warned.saves.push({ fromMs: nowMs });
    else if (save) save.toMs ??= nowMs;
  }

  /** A new RM knows of no notice, and of no container until an NM reports it. */
  takeOver(nowMs: number): void {
    for (const [span, sinceMs] of this.#unreported) this.#end(span, sinceMs, ExitStatus.ABORTED);
    for (const span of this.#live) {
      this.#unreported.set(span, nowMs);
      const notice = openNotice(span);
      if (notice) notice.cancelledMs = nowMs;
    }
  }

  /** Those that reach into the time from then on, in order of grant. */
  since(fromMs: number): Pick<Timeline, "apps" | "containers" | "completeFromMs"> {
    const apps: AppLabel[] = [];
    const indexes = new Map<string, number>();
    const containers: ContainerSpan[] = [];
    for (const { span, label } of this.#all.values()) {
      const lostMs = this.#unreported.get(span);
      if ((span.toMs ?? lostMs ?? Infinity) < fromMs) continue;
      span.app = indexes.get(label.id) ?? apps.push(label) - 1;
      indexes.set(label.id, span.app);
      containers.push(lostMs === undefined ? span : { ...span, toMs: lostMs, exit: ExitStatus.ABORTED });
    }
    return { apps, containers, completeFromMs: this.#completeFromMs };
  }

  #end(span: ContainerSpan, nowMs: number, exit: number = ExitStatus.INVALID): void {
    this.#unreported.delete(span);
    if (!this.#live.delete(span)) return;
    span.toMs = nowMs;
    span.exit = exit;
    if (exit === ExitStatus.PREEMPTED) span.warned ??= { notices: [], saves: [] };
    if (span.warned) span.warned.outcome = outcomeOf(span, exit);
    const kind = span.warned ? "warned" : "plain";
    const ended = this.#ended[kind];
    if (ended.push(span) <= this.#limits[kind]) return;
    for (const { id, toMs = 0 } of ended.splice(0, ended.length >> 2)) {
      this.#all.delete(id);
      this.#completeFromMs = Math.max(this.#completeFromMs, toMs);
    }
  }
}

function openNotice(span: ContainerSpan | undefined) {
  const notice = span?.warned?.notices.at(-1);
  return notice?.cancelledMs === undefined ? notice : undefined;
}

function outcomeOf(span: ContainerSpan, exit: number): NonNullable<Warned["outcome"]> {
  if (exit === ExitStatus.PREEMPTED) return "killed";
  const givenUp = exit === ExitStatus.ABORTED || exit === ExitStatus.KILLED_BY_APPMASTER;
  return givenUp && openNotice(span) ? "yielded" : "spared";
}
