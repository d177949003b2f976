import type { AskEvent, ContainerEvent, Event, HoldEvent, NodeEvent } from "../../shared/protocol/events.ts";
import { isBlameless } from "../../shared/protocol/exit-status.ts";
import type { Resource } from "../../shared/protocol/resource.ts";

const sum = (parts: Resource[], of: keyof Resource) => parts.reduce((total, part) => total + part[of], 0);

/** The cluster as the active RM's events leave it. */
export class FinalState {
  readonly nodes = new Map<string, NodeEvent>();
  readonly containers = new Map<string, ContainerEvent>();
  readonly #holds = new Map<number, HoldEvent>();
  readonly #asks = new Map<string, Map<string, AskEvent>>();
  /** By app, the attempts that failed in a way that uses up a retry. */
  readonly blamedAttempts = new Map<string, Set<number>>();
  readonly faultsDone = new Set<string>();
  lastNoticeMs = 0;
  #rm = { actor: "", epoch: -1 };

  observe(event: Event): void {
    if (event.type === "fault") this.faultsDone.add(event.do);
    if (event.type === "rm" && event.state === "active" && event.epoch > this.#rm.epoch) {
      this.#rm = event;
      for (const accounts of [this.nodes, this.containers, this.#holds, this.#asks]) accounts.clear();
    }
    if (event.actor !== this.#rm.actor) return;
    if (event.type === "notice") this.lastNoticeMs = event.t;
    else if (event.type === "node") this.nodes.set(event.node, event);
    else if (event.type === "container") this.#container(event);
    else if (event.type === "hold" && event.state === "placed") this.#holds.set(event.hold, event);
    else if (event.type === "hold") this.#holds.delete(event.hold);
    else if (event.type === "ask") {
      this.#asks.set(event.app, (this.#asks.get(event.app) ?? new Map()).set(event.ask, { ...event }));
    } else if (event.type === "attempt" && event.state === "FAILED") {
      this.#asks.delete(event.app);
      if (isBlameless(event.exit ?? 1)) return;
      this.blamedAttempts.set(
        event.app,
        (this.blamedAttempts.get(event.app) ?? new Set<number>()).add(event.attempt),
      );
    }
  }

  get hasReservation(): boolean {
    return [...this.#holds.values()].some(({ kind }) => kind === "reservation");
  }

  asksOf(app: string): AskEvent[] {
    return [...(this.#asks.get(app)?.values() ?? [])].filter(({ count }) => count > 0);
  }

  /** What a new container could have. A hold that could be filled keeps nothing back. */
  roomOn(node: NodeEvent, of: keyof Resource): number {
    if (node.state !== "RUNNING") return 0;
    const here = <Item extends { node: string }>(items: Iterable<Item>) =>
      [...items].filter((item) => item.node === node.node);
    const holds = here(this.#holds.values());
    const free = (resource: keyof Resource) => node[resource] - sum(here(this.containers.values()), resource);
    return sum(holds, "memory") > free("memory") || sum(holds, of) > free(of) ? 0 : free(of);
  }

  get hasOvercommittedNode(): boolean {
    const containers = [...this.containers.values()];
    return [...this.nodes.values()].some(
      ({ node, memory }) =>
        sum(
          containers.filter((one) => one.node === node),
          "memory",
        ) > memory,
    );
  }

  #container(event: ContainerEvent): void {
    if (event.exit === undefined) this.containers.set(event.container, event);
    else this.containers.delete(event.container);
    const ask = event.ask === undefined ? undefined : this.#asks.get(event.app)?.get(event.ask);
    if (ask) ask.count--;
  }
}
