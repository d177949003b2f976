import type { ContainerEvent, Event, ProcessEvent, Stamp } from "../../shared/protocol/events.ts";
import { appOfAttempt, roleOf } from "../../shared/protocol/ids.ts";

/** The orders of events that have broken YARN or its AMs, and that a search should therefore reach. */
export const RACES = {
  "kill-before-fetch": "a container is killed before its AM has fetched it (YARN-1408)",
  "grant-and-kill-in-one-reply": "a container is killed as the reply that grants it is built",
  "kill-before-start": "a kill reaches the NM before the start",
  "start-after-kill": "the NM starts a container that the RM has already ended",
  "kill-after-finish": "the RM kills a container whose task has already finished",
  "finish-before-kill": "a warned task finishes by itself",
  "release-before-kill": "an AM releases a warned container",
  "notice-cancelled": "a notice is taken back",
  "expiry-before-start": "a grant expires unused",
  "expiry-after-start": "a grant that was started in time is reported too late",
  "kill-during-save": "a task dies while it saves a checkpoint",
  "am-dies-during-save": "an AM is killed while one of its tasks saves a checkpoint",
  "task-runs-twice": "two containers run one task at once",
  "node-lost-but-alive": "the RM gives up on a node whose NM still runs",
  "am-replaced-but-alive": "an AM still runs when its successor starts",
  "nm-restart-keeps-containers": "an NM restarts beside its running containers",
  "failover-during-notice": "an RM takes over between a notice and its deadline",
  "failover-with-unstarted-grant": "an RM takes over while a grant has yet to start",
  "two-active-rms": "an RM takes over while another still believes that it is active",
} as const;

export type Race = keyof typeof RACES;

/** Tells from one run's events which races it met. */
export class RaceSpotter {
  readonly met = new Set<Race>();
  /** As the active RM last reported them. */
  readonly #containers = new Map<string, ContainerEvent & Stamp>();
  readonly #running = new Map<string, ProcessEvent & Stamp>();
  /** Containers that have ended at one of the RM and the NM, and not yet at the other. */
  readonly #endedAtRm = new Set<string>();
  readonly #finishedAtNm = new Set<string>();
  readonly #warned = new Set<string>();
  readonly #taskHolders = new Map<string, string>();
  readonly #amHolders = new Map<string, string>();
  readonly #liveNms = new Map<string, string>();
  readonly #activeRms = new Set<string>();

  observe(event: Event): void {
    if (event.type === "container") this.#container(event);
    else if (event.type === "process") this.#process(event);
    else if (event.type === "notice") this.#warned.add(event.container);
    else if (event.type === "cancel") this.#note("notice-cancelled", this.#warned.delete(event.container));
    else if (event.type === "rm") this.#rm(event.actor, event.state === "active");
    else if (event.type === "fault" && event.do === "kill") event.actors.forEach(this.#died, this);
    else if (event.type === "node")
      this.#note("node-lost-but-alive", event.state === "LOST" && this.#liveNms.has(event.node));
    else if (event.type === "machine") {
      this.#liveNms.set(event.node, event.actor);
      const kept = event.kept && [...this.#containers.values()].some(({ node }) => node === event.node);
      this.#note("nm-restart-keeps-containers", kept);
    }
  }

  #note(race: Race, happened: boolean): void {
    if (happened) this.met.add(race);
  }

  #container(event: ContainerEvent & Stamp): void {
    const { container, from, to } = event;
    const previous = this.#containers.get(container);
    if (event.exit === undefined) {
      this.#containers.set(container, event);
      return;
    }
    this.#containers.delete(container);
    const warned = this.#warned.delete(container);
    const finished = this.#finishedAtNm.delete(container);
    const started = finished || this.#running.has(container);
    if (!started && from !== "RUNNING") this.#endedAtRm.add(container);
    const killed = to === "KILLED" && !event.am;
    this.#note("kill-before-fetch", killed && from === "ALLOCATED");
    this.#note("grant-and-kill-in-one-reply", killed && from === "ACQUIRED" && previous?.t === event.t);
    this.#note("kill-after-finish", killed && finished);
    this.#note("finish-before-kill", warned && to === "COMPLETED" && finished);
    this.#note("release-before-kill", warned && to === "RELEASED");
    this.#note(started ? "expiry-after-start" : "expiry-before-start", to === "EXPIRED");
  }

  #process(event: ProcessEvent & Stamp): void {
    const { container, state, app, task } = event;
    this.#note("kill-before-start", state === "refused");
    if (state === "exited") {
      this.#note("kill-during-save", this.#running.get(container)?.state === "saving");
      if (event.exit === 0 && this.#containers.has(container)) this.#finishedAtNm.add(container);
      this.#running.delete(container);
    } else if (state !== "refused") this.#running.set(container, event);
    if (state !== "started") return;
    this.#note("start-after-kill", this.#endedAtRm.delete(container));
    const [holders, key] =
      task === undefined ? [this.#amHolders, app] : [this.#taskHolders, `${app} ${task}`];
    this.#note(
      task === undefined ? "am-replaced-but-alive" : "task-runs-twice",
      this.#running.has(holders.get(key) ?? ""),
    );
    holders.set(key, container);
  }

  #rm(address: string, active: boolean): void {
    if (!active) this.#activeRms.delete(address);
    if (!active || this.#activeRms.has(address)) return;
    const unstarted = [...this.#containers.values()].some(
      ({ container, to }) => to === "ACQUIRED" && !this.#running.has(container),
    );
    this.#note("two-active-rms", this.#activeRms.size > 0);
    this.#note("failover-during-notice", this.#warned.size > 0);
    this.#note("failover-with-unstarted-grant", unstarted);
    this.#activeRms.add(address);
    this.#containers.clear();
    this.#warned.clear();
  }

  #died(address: string): void {
    this.#activeRms.delete(address);
    for (const [node, nm] of this.#liveNms) if (nm === address) this.#liveNms.delete(node);
    const app = roleOf(address) === "am" ? appOfAttempt(address) : undefined;
    for (const [container, process] of this.#running) {
      if (process.actor === address) this.#running.delete(container);
      else this.#note("am-dies-during-save", process.app === app && process.state === "saving");
    }
  }
}
