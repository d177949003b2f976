import type { Resource } from "../../../shared/protocol/resource.ts";
import type { ActiveRm } from "../active-rm.ts";
import type { NodeRecord } from "../durable.ts";
import type { Container } from "../ledger/container.ts";
import type { Node } from "../ledger/node.ts";

/** What an operator does to a node. Each change is stored first, so that it outlives this RM. */
export class NodeAdmin {
  readonly #rm: ActiveRm;

  constructor(rm: ActiveRm) {
    this.#rm = rm;
  }

  #update(name: string, change: NodeRecord, stored: (node: Node | undefined) => void): void {
    const { durable, nodes } = this.#rm;
    durable.put("node", name, { ...durable.get("node", name), ...change }, () => {
      const node = nodes.get(name);
      stored(node?.active ? node : undefined);
    });
  }

  /** With no timeout, a node that is left over-committed lets its containers run on (YARN-291). */
  resize(name: string, size: Resource, timeoutMs: number, done: () => void): void {
    const overcommitTimeoutMs = timeoutMs === Infinity ? undefined : timeoutMs;
    this.#update(name, { size, overcommitTimeoutMs }, (node) => {
      if (node && (node.size.memory !== size.memory || node.size.vcores !== size.vcores)) {
        node.size = size;
        node.resized = true;
        this.#rm.scheduling.loseHolds(node.holds);
        this.#rm.nodes.changed(node);
        this.relieve(node);
      }
      done();
    });
  }

  /** A new RM does this again, with fresh notices and the whole timeout. */
  relieve(node: Node): void {
    const { notices, context, durable } = this.#rm;
    const timeoutMs = durable.get("node", node.id)?.overcommitTimeoutMs;
    for (const container of node.containers)
      if (container.notice?.reason === "overcommit") notices.cancel(container);
    if (timeoutMs === undefined) return;
    const notice = {
      reason: "overcommit",
      contract: "strict",
      deadlineMs: context.now() + timeoutMs,
    } as const;
    const victims = excess(node, [...node.containers]);
    for (const container of victims) {
      notices.cancel(container);
      notices.warn(container, notice);
    }
    const enforce = () => {
      const warned = victims.filter((container) => container.notice === notice);
      for (const container of excess(node, warned)) notices.kill(container);
      for (const container of warned) notices.cancel(container);
    };
    if (timeoutMs === 0) enforce();
    else this.#rm.after(timeoutMs, enforce);
  }

  decommission(name: string, timeoutMs: number, done: () => void): void {
    const untilMs = timeoutMs === Infinity ? null : this.#rm.context.now() + timeoutMs;
    this.#update(name, { excluded: { untilMs } }, (node) => {
      if (node) this.drainIfExcluded(node);
      done();
    });
  }

  recommission(name: string, done: () => void): void {
    this.#update(name, { excluded: undefined }, (node) => {
      if (node) this.#rm.nodes.step(node, "RECOMMISSION");
      done();
    });
  }

  /** Whether the host is excluded, and its drain is over. */
  isGone(name: string): boolean {
    const { durable, nodes, context } = this.#rm;
    const excluded = durable.get("node", name)?.excluded;
    return (
      !!excluded &&
      ((excluded.untilMs ?? Infinity) <= context.now() || nodes.get(name)?.state === "DECOMMISSIONED")
    );
  }

  drainIfExcluded(node: Node): void {
    const { durable, nodes, context } = this.#rm;
    const excluded = durable.get("node", node.id)?.excluded;
    if (!excluded || !node.active) return;
    const leftMs = (excluded.untilMs ?? Infinity) - context.now();
    if (leftMs <= 0) {
      nodes.step(node, "DECOMMISSION");
      return;
    }
    nodes.step(node, "DRAIN");
    if (leftMs < Infinity) this.#rm.after(leftMs, () => this.drainIfExcluded(node));
    this.finishDrain(node);
  }

  finishDrain(node: Node): void {
    if (node.state === "DECOMMISSIONING" && node.apps === 0) this.#rm.nodes.step(node, "DECOMMISSION");
  }
}

/** Enough of the candidates to bring the node back within its size: tasks before AMs, newest first. */
function excess(node: Node, candidates: readonly Container[]): Container[] {
  let { memory, vcores } = node.clearing;
  return candidates
    .toSorted((a, b) => Number(a.am) - Number(b.am) || b.serial - a.serial)
    .filter(({ size }) => {
      if (memory >= 0 && vcores >= 0) return false;
      memory += size.memory;
      vcores += size.vcores;
      return true;
    });
}
