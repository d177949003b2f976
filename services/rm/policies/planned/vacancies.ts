import type { Resource } from "../../../../shared/protocol/resource.ts";
import { fits } from "../../ledger/tally.ts";
import type { Ask, Cluster, Node } from "../../policy.ts";
import { BySize } from "./by-size.ts";
import { mayClaim, onlyNamedHosts } from "./room.ts";

/** For one size: how far along the nodes it has looked, and which of those had room. */
interface Progress {
  looked: number;
  readonly roomy: Set<Node>;
}

const noProgress = (): Progress => ({ looked: 0, roomy: new Set() });

/** Finds the first node with room for an ask. Asks of one size share the looking, so a round does it once. */
export class Vacancies {
  readonly #cluster: Cluster;
  readonly #roomOn: (node: Node) => Resource;
  readonly #nodes: Node[];
  readonly #progress = new BySize(noProgress);

  /** Takes the list over. */
  constructor(cluster: Cluster, nodes: Node[], roomOn: (node: Node) => Resource) {
    this.#cluster = cluster;
    this.#nodes = nodes;
    this.#roomOn = roomOn;
  }

  get empty(): boolean {
    return this.#nodes.length === 0;
  }

  /** For a node that has gained room. */
  add(node: Node): void {
    this.#nodes.push(node);
  }

  firstFor(ask: Ask): Node | undefined {
    if (onlyNamedHosts(ask, this.#cluster)) return this.#firstNamedBy(ask);
    const progress = this.#progress.of(ask.size);
    if (progress.roomy.size > 0) {
      for (const node of progress.roomy) {
        if (!this.#hasRoom(node, ask.size)) progress.roomy.delete(node);
        else if (mayClaim(ask, node)) return node;
      }
    }
    while (progress.looked < this.#nodes.length) {
      const node = this.#nodes[progress.looked++] as Node;
      if (!this.#hasRoom(node, ask.size)) continue;
      progress.roomy.add(node);
      if (mayClaim(ask, node)) return node;
    }
    return undefined;
  }

  #firstNamedBy(ask: Ask): Node | undefined {
    for (const name of ask.places.keys()) {
      const node = this.#cluster.node(name);
      if (node?.partition.label === ask.label && this.#hasRoom(node, ask.size) && mayClaim(ask, node))
        return node;
    }
    return undefined;
  }

  #hasRoom(node: Node, size: Resource): boolean {
    return fits(size, this.#roomOn(node)) && this.#cluster.responsive(node);
  }
}
