import { fits } from "../../ledger/tally.ts";
import type { Ask, Cluster, Node } from "../../policy.ts";
import { roomAtMost, wantsHost } from "./room.ts";

/** For one round. An ask can name thousands of hosts, and comes back to them for each of its containers. */
export class NamedHosts {
  readonly #cluster: Cluster;
  /** Without those on which the ask has claimed all that it wants, or that others have claimed whole. */
  readonly #wanted = new Map<Ask, Set<Node>>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  /** Walks those that the ask still wants, until the visitor returns true. */
  walk(ask: Ask, visit: (node: Node) => boolean): void {
    const wanted = this.#wanted.get(ask) ?? this.#list(ask);
    for (const node of wanted) {
      if (!wantsHost(ask, node) || !fits(ask.size, roomAtMost(node))) wanted.delete(node);
      else if (visit(node)) return;
    }
  }

  #list(ask: Ask): Set<Node> {
    const nodes = new Set<Node>();
    for (const name of ask.places.keys()) {
      const node = this.#cluster.node(name);
      if (node && node.partition === ask.account?.queue.partition) nodes.add(node);
    }
    if (ask.count > 1) this.#wanted.set(ask, nodes);
    return nodes;
  }
}
