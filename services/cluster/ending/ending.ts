/** When a run is over, judged from its events alone, so that both runtimes agree. */
import { ContainerMap } from "../../../shared/protocol/container-map.ts";
import type {
  AppEvent,
  EndEvent,
  Event,
  NoticeEvent,
  ProcessEvent,
  Stamp,
} from "../../../shared/protocol/events.ts";
import { isFinal } from "../../../shared/protocol/states.ts";
import { type Context, patience } from "../../../shared/runtime/actor.ts";
import type { AppSpec, Scenario } from "../../../shared/scenario/model.ts";
import { longestDelayMs, recoveryMs, roundTripMs } from "./delays.ts";

/** Churn gets at least this long, and so many times the longest delay, to lead somewhere. */
const SHORTEST_CHURN_MS = 600_000;
const DELAYS_OF_CHURN = 10;
/** The log cannot tell what an outside AM is waiting for. */
const SHORTEST_OUTSIDE_WAIT_MS = 3_600_000;

/** The faults that the RM learns of only when something expires. */
const SILENT_FAULTS = new Set(["kill", "pause", "partition", "network"]);

/** As much as is needed of an NM's word on a container, so that the event can die young. */
type News = { id: string; killsBefore: number } & Pick<
  ProcessEvent & Stamp,
  "t" | "actor" | "app" | "task" | "progressMs"
>;

const taskKey = ({ app, task }: ProcessEvent) => `${app} ${task}`;

export class Ending {
  readonly #scenario: Scenario;
  readonly #specs: Map<string, AppSpec>;
  readonly #drainMs: number;
  readonly #recoveryMs: number;
  #quietMs: number;
  #harmed = false;
  /** By id. An app that is not in the scenario has no spec. */
  readonly #liveApps = new Map<string, AppSpec | undefined>();
  readonly #endedApps = new Set<string>();
  #submitted = 0;
  /** The latest news of each container that an NM runs. */
  readonly #processes = new ContainerMap<News>();
  #kills = 0;
  /** Which kill was each actor's latest, until its containers have been taken off that list. */
  readonly #killed = new Map<string, number>();
  /** The furthest checkpoint of each unfinished task. */
  readonly #savedMs = new Map<string, number>();
  #lastEndingMs = 0;
  #lastChangeMs = 0;
  #lastProgressMs = 0;
  #scheduledMs = 0;

  constructor(scenario: Scenario, context: Pick<Context, "speed">) {
    this.#scenario = scenario;
    this.#specs = new Map(scenario.apps.map((spec) => [spec.name, spec]));
    this.#drainMs = patience(context, roundTripMs(scenario));
    this.#quietMs = patience(context, longestDelayMs(scenario));
    this.#recoveryMs = recoveryMs(scenario, context);
    for (const { atMs, tasks } of scenario.apps) {
      const lastMs = tasks.reduce(
        (last, group) => Math.max(last, group.atMs ?? 0, group.withdrawAtMs ?? 0),
        0,
      );
      this.#scheduledMs = Math.max(this.#scheduledMs, atMs + lastMs);
    }
  }

  observe(event: Event): void {
    switch (event.type) {
      case "process":
        this.#process(event);
        break;
      case "app":
        this.#app(event);
        break;
      case "submit":
        this.#submitted++;
        this.#lastProgressMs = event.t;
        break;
      case "notice":
        this.#notice(event);
        break;
      case "fault":
        this.#fault(event.do, event.actors);
        this.#lastProgressMs = event.t;
        break;
      case "container":
      case "attempt":
      case "node":
      case "rm":
        break;
      default:
        return;
    }
    this.#lastChangeMs = event.t;
  }

  /** `faultsDueMs` is when the last fault that is already scheduled will be over. */
  reason(nowMs: number, faultsDueMs: number): EndEvent["reason"] | undefined {
    if (this.#killed.size > 0) this.#forgetKilled();
    if (this.#submitted > 0 && this.#submitted >= this.#scenario.apps.length && this.#liveApps.size === 0) {
      const drained = this.#processes.size === 0 || nowMs >= this.#lastEndingMs + this.#drainMs;
      return drained ? "finished" : undefined;
    }
    const scheduledMs = Math.max(this.#scheduledMs, faultsDueMs);
    const quiet = nowMs >= Math.max(scheduledMs, this.#lastChangeMs) + this.#quietMs;
    const churnMs = Math.max(SHORTEST_CHURN_MS, DELAYS_OF_CHURN * this.#quietMs);
    const progressMs = Math.max(scheduledMs, this.#lastProgressMs);
    if (!quiet && nowMs < progressMs + churnMs) return undefined;
    if (this.#waitsOnOutsider() && nowMs < progressMs + SHORTEST_OUTSIDE_WAIT_MS) return undefined;
    if (this.#worksOn(nowMs, quiet ? Infinity : progressMs + churnMs)) return undefined;
    return quiet ? "settled" : "no-progress";
  }

  #process(event: ProcessEvent & Stamp): void {
    if (event.state === "refused") return;
    const { container: id, t, actor, app, task, progressMs } = event;
    this.#processes.remove(id);
    if (event.state === "exited") {
      if (event.exit !== 0) return;
      this.#lastProgressMs = event.t;
      if (this.#savedMs.size > 0) this.#savedMs.delete(taskKey(event));
    } else {
      this.#processes.add({ id, killsBefore: this.#kills, t, actor, app, task, progressMs });
      if (event.state === "saved") this.#saved(event);
    }
  }

  /** A task that is taken again as soon as it has resumed saves the same progress for ever. */
  #saved(event: ProcessEvent & Stamp): void {
    const { progressMs = 0 } = event;
    if (this.#remainingMs(event) === undefined || progressMs <= (this.#savedMs.get(taskKey(event)) ?? 0))
      return;
    this.#savedMs.set(taskKey(event), progressMs);
    this.#lastProgressMs = event.t;
  }

  #app({ app, name, state, t }: AppEvent & Stamp): void {
    if (isFinal(state)) {
      this.#liveApps.delete(app);
      this.#endedApps.add(app);
      this.#lastEndingMs = t;
      this.#lastProgressMs = t;
    } else if (!this.#endedApps.has(app)) {
      this.#liveApps.set(app, this.#specs.get(name));
    }
  }

  /** A policy can give a longer grace than the settings show, and can go on giving it. */
  #notice({ reason, deadline, t }: NoticeEvent & Stamp): void {
    if (!Number.isFinite(deadline)) return;
    if (reason === "injected" || reason === "overcommit")
      this.#scheduledMs = Math.max(this.#scheduledMs, deadline);
    else this.#quietMs = Math.max(this.#quietMs, deadline - t + this.#drainMs);
  }

  #fault(what: string, actors: string[]): void {
    if (!this.#harmed && SILENT_FAULTS.has(what)) {
      this.#harmed = true;
      this.#quietMs += this.#recoveryMs;
    }
    if (what !== "kill") return;
    this.#kills++;
    for (const actor of actors) this.#killed.set(actor, this.#kills);
  }

  /** Once for all the kills since the last look. A task that outlives its NM is reported again if the NM comes back. */
  #forgetKilled(): void {
    for (const { id, actor, killsBefore } of this.#processes.values()) {
      if (killsBefore < (this.#killed.get(actor) ?? 0)) this.#processes.remove(id);
    }
    this.#killed.clear();
  }

  #waitsOnOutsider(): boolean {
    return [...this.#liveApps.values()].some((spec) => !spec || spec.am.command);
  }

  /** Whether a task that was last heard of before a time can still finish. */
  #worksOn(nowMs: number, heardBeforeMs: number): boolean {
    return this.#processes.some((news) => {
      const remainingMs = this.#remainingMs(news);
      return (
        remainingMs !== undefined && news.t < heardBeforeMs && nowMs < news.t + remainingMs + this.#quietMs
      );
    });
  }

  /** At most; undefined for what never ends by itself. */
  #remainingMs({ app, task, progressMs }: Pick<News, "app" | "task" | "progressMs">): number | undefined {
    const group = task === undefined ? undefined : this.#liveApps.get(app)?.tasks[Number.parseInt(task, 10)];
    if (!group || group.durationMs === null) return undefined;
    const { saveMs = 0, restoreMs = 0 } = group.checkpoint ?? {};
    return group.durationMs - (progressMs ?? 0) + saveMs + restoreMs;
  }
}
