import { DEFAULT_PARTITION, larger, NOTHING, type Resource } from "../../shared/protocol/resource.ts";
import { queueShares, type Share } from "../../shared/scenario/guarantees.ts";
import type { NodeSpec, Scenario, SchedulerSettings } from "../../shared/scenario/model.ts";
import { Tally } from "./ledger/tally.ts";

/**
 * The most that the cluster will ever be: the nodes that the scenario plans, and any others that have joined.
 * An app is refused by this, and not by the nodes of the moment, so that a late or lost node fails nobody.
 */
export class Foresight {
  /** False for a cluster that was started with no nodes, of which nothing can be ruled out. */
  readonly known: boolean;
  largestNode: Resource = NOTHING;
  readonly #nodes = new Map<string, NodeSpec>();
  readonly #totals = new Map<string, Tally>();
  readonly #shares = new Map<string, Map<string, Share>>();

  constructor({ nodes, faults }: Pick<Scenario, "nodes" | "faults">) {
    this.known = nodes.length > 0;
    for (const node of [...nodes, ...faults.flatMap((fault) => (fault.do === "add" ? fault.nodes : []))]) {
      this.include(node);
    }
    for (const fault of faults) {
      if (fault.do !== "resize") continue;
      const named = this.#nodes.get(fault.target.slice("nm:".length));
      for (const node of named ? [named] : [...this.#nodes.values()]) {
        this.include({ ...node, memory: fault.memory ?? 0, vcores: fault.vcores ?? 0 });
      }
    }
  }

  include(node: NodeSpec): void {
    const before = this.#nodes.get(node.name);
    const size = larger(node, before ?? NOTHING);
    if (before?.label === node.label && before.memory === size.memory && before.vcores === size.vcores)
      return;
    if (before) this.total(before.label).add(before, -1);
    this.total(node.label).add(size, 1);
    this.#nodes.set(node.name, { ...node, ...size });
    this.largestNode = larger(this.largestNode, size);
    this.forgetShares();
  }

  /** The nodes that these host and rack names stand for. */
  nodesIn(names: readonly string[]): NodeSpec[] {
    const racks = names.filter((name) => !this.#nodes.has(name));
    const inRacks =
      racks.length > 0 ? [...this.#nodes.values()].filter(({ rack }) => racks.includes(rack)) : [];
    return [...names.flatMap((name) => this.#nodes.get(name) ?? []), ...inRacks];
  }

  total(label: string): Tally {
    const total = this.#totals.get(label) ?? new Tally();
    this.#totals.set(label, total);
    return total;
  }

  get labels(): string[] {
    return [...new Set([DEFAULT_PARTITION, ...this.#totals.keys()])];
  }

  share(scheduler: SchedulerSettings, path: string, label: string): Share | undefined {
    const shares = this.#shares.get(label) ?? queueShares(scheduler, this.total(label), { label });
    this.#shares.set(label, shares);
    return shares.get(path);
  }

  forgetShares(): void {
    this.#shares.clear();
  }
}
