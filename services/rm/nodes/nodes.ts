import { NameMap } from "../../../shared/name-map.ts";
import { ExitStatus } from "../../../shared/protocol/exit-status.ts";
import type { Address } from "../../../shared/protocol/ids.ts";
import { type RmNodeEvent, rmNodeLifecycle } from "../../../shared/protocol/lifecycles/rm-node.ts";
import type { NodeUpdate } from "../../../shared/protocol/records.ts";
import type { ActiveRm } from "../active-rm.ts";
import type { Node } from "../ledger/node.ts";
import { NodeNews } from "./node-news.ts";

/** Which nodes there are, and what follows when one changes state. */
export class Nodes {
  /** Every host that has ever registered, in that order. */
  readonly names: string[] = [];
  readonly news = new NodeNews();
  readonly #rm: ActiveRm;
  /** The latest record of each host, active or not. */
  readonly #byName = new Map<string, Node>();
  readonly #byAddress = new NameMap<Node>();
  /** Hosts that AMs were told not to use. */
  readonly #shunned = new Set<string>();

  constructor(rm: ActiveRm) {
    this.#rm = rm;
  }

  get(name: string): Node | undefined {
    return this.#byName.get(name);
  }

  /** The active node whose NM has this address. */
  at(address: Address): Node | undefined {
    return this.#byAddress.get(address);
  }

  all(): Iterable<Node> {
    return this.#byName.values();
  }

  get activeCount(): number {
    return this.#byAddress.size;
  }

  bind(node: Node, address: Address, life: number): void {
    this.#byAddress.delete(node.address);
    node.address = address;
    node.life = life;
    if (!this.#byName.has(node.id)) this.names.push(node.id);
    this.#byName.set(node.id, node);
    this.#byAddress.set(address, node);
  }

  step(node: Node, event: RmNodeEvent): void {
    if (!rmNodeLifecycle.fire(node, event, this.#rm.context)) return;
    const { scheduling, containers } = this.#rm;
    if (node.state !== "RUNNING") scheduling.loseHolds(node.holds);
    if (node.state !== "RUNNING" && node.state !== "DECOMMISSIONING") {
      const diagnostics = `Its node is ${node.state}`;
      for (const container of [...node.containers])
        containers.kill(container, ExitStatus.ABORTED, diagnostics);
    }
    if (!node.active) {
      this.writeOff(node);
      this.#byAddress.delete(node.address);
    }
    this.changed(node);
    this.#tellAms(node);
  }

  /** No confirmation will come for the kills sent to this NM. */
  writeOff(node: Node): void {
    const { containers } = this.#rm;
    for (const id of node.kills?.keys() ?? []) {
      const container = containers.get(id);
      if (container) containers.confirm(container);
    }
  }

  /** After a change of state or size. */
  changed(node: Node): void {
    const { ledger, foresight, context } = this.#rm;
    const { id, state, size, rack } = node;
    const { label } = node.partition;
    ledger.recount(node);
    foresight.include({ name: id, rack, label, ...size });
    context.emit({ type: "node", node: id, state, memory: size.memory, vcores: size.vcores, rack, label });
  }

  #tellAms({ id: nodeId, state: nodeState }: Node): void {
    if (nodeState !== "RUNNING") this.#shunned.add(nodeId);
    else if (!this.#shunned.delete(nodeId)) return;
    const nodeUpdateType: NodeUpdate["nodeUpdateType"] =
      nodeState === "RUNNING"
        ? "NODE_USABLE"
        : nodeState === "DECOMMISSIONING"
          ? "NODE_DECOMMISSIONING"
          : "NODE_UNUSABLE";
    this.news.add({ nodeId, nodeState, nodeUpdateType });
  }

  expire(cutoffMs: number): void {
    for (const node of this.#byAddress.values()) if (node.heardMs < cutoffMs) this.step(node, "EXPIRE");
  }
}
