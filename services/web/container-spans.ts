/** Each container's life, as the timeline shows it. */
import type {
  CancelEvent,
  ContainerEvent,
  NoticeEvent,
  ProcessEvent,
  ReassignEvent,
} from "../../shared/protocol/events.ts";
import { ExitStatus } from "../../shared/protocol/exit-status.ts";
import { isLive, RETIRED_KEPT } from "../checker/books/containers.ts";
import type { Checker } from "../checker/checker.ts";
import type { Story } from "../checker/explain/story.ts";
import type { AppLabel, ContainerSpan, Timeline } from "./view.ts";

/** How many ended containers are kept, of those that were left alone and of those that were warned. */
export type SpanLimits = Record<"plain" | "warned", number>;

interface Recorded {
  span: ContainerSpan;
  label: AppLabel;
  story?: Story | undefined;
}

/** A story goes on after its container's end. So it is fetched late, but before the checker forgets it. */
const ENDINGS_UNTIL_SETTLED = RETIRED_KEPT * 0.75;
const SETTLED_AT_ONCE = 256;
/** A dashboard asks every second, so of more containers than this it gets only those that it shows. */
const MOST_UNSIFTED = 10_000;

export class ContainerSpans {
  readonly #checker: Checker;
  readonly #limits: SpanLimits;
  readonly #all = new Map<string, Recorded>();
  readonly #live = new Set<ContainerSpan>();
  /** Those that an earlier RM knew and the present one has not reported, with the time of the takeover. */
  readonly #unreported = new Map<ContainerSpan, number>();
  readonly #unsettled: ContainerSpan[] = [];
  readonly #settled = { plain: [] as ContainerSpan[], warned: [] as ContainerSpan[] };
  #completeFromMs = 0;

  constructor(checker: Checker, limits: SpanLimits) {
    this.#checker = checker;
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
    if (!isLive(to)) this.#end(span, nowMs, exit);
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

  reassign(event: ReassignEvent): void {
    const notice = openNotice(this.#all.get(event.container)?.span);
    if (notice) notice.for = event.for;
  }

  process({ container, state }: ProcessEvent, nowMs: number): void {
    if (state !== "saving" && state !== "saved") return;
    const span = this.#all.get(container)?.span;
    if (!span) return;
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

  storyOf(container: string): Story | undefined {
    return this.#checker.story(container) ?? this.#all.get(container)?.story;
  }

  /** Those that reach into the time from then on, in order of grant. */
  since(
    fromMs: number,
    shownNodes?: number[],
  ): Pick<Timeline, "apps" | "containers" | "completeFromMs" | "wholeNodes"> {
    const wholeNodes = this.#all.size > MOST_UNSIFTED ? shownNodes : undefined;
    const whole = wholeNodes && new Set(wholeNodes);
    for (const span of this.#unsettled) this.#judge(span);
    const apps: AppLabel[] = [];
    const indexes = new Map<string, number>();
    const containers: ContainerSpan[] = [];
    for (const { span, label } of this.#all.values()) {
      if (whole && !span.warned && !whole.has(span.node)) continue;
      const lostMs = this.#unreported.get(span);
      if ((span.toMs ?? lostMs ?? Infinity) < fromMs) continue;
      span.app = indexes.get(label.id) ?? apps.push(label) - 1;
      indexes.set(label.id, span.app);
      containers.push(lostMs === undefined ? span : { ...span, toMs: lostMs, exit: ExitStatus.ABORTED });
    }
    return { apps, containers, completeFromMs: this.#completeFromMs, wholeNodes };
  }

  #end(span: ContainerSpan, nowMs: number, exit: number = ExitStatus.INVALID): void {
    this.#unreported.delete(span);
    if (!this.#live.delete(span)) return;
    span.toMs = nowMs;
    span.exit = exit;
    if (this.#unsettled.push(span) < ENDINGS_UNTIL_SETTLED) return;
    for (const oldest of this.#unsettled.splice(0, SETTLED_AT_ONCE)) this.#settle(oldest);
  }

  #judge(span: ContainerSpan): void {
    const outcome = this.#checker.outcome(span.id);
    if (outcome === undefined || outcome === "untaken") return;
    span.warned ??= { notices: [], saves: [] };
    span.warned.outcome = outcome === "yielded" || outcome === "substituted" ? "yielded" : "killed";
  }

  #settle(span: ContainerSpan): void {
    this.#judge(span);
    if (span.warned) (this.#all.get(span.id) as Recorded).story = this.#checker.story(span.id);
    const kind = span.warned ? "warned" : "plain";
    const settled = this.#settled[kind];
    if (settled.push(span) <= this.#limits[kind]) return;
    for (const { id, toMs = 0 } of settled.splice(0, settled.length >> 2)) {
      this.#all.delete(id);
      this.#completeFromMs = Math.max(this.#completeFromMs, toMs);
    }
  }
}

function openNotice(span: ContainerSpan | undefined) {
  const notice = span?.warned?.notices.at(-1);
  return notice?.cancelledMs === undefined ? notice : undefined;
}
