/** Which node to make room on. */
import { fits } from "../../ledger/tally.ts";
import type { Cluster, Container, Node, Queue } from "../../policy.ts";
import type { Asker } from "./asker.ts";
import type { Donors } from "./donors.ts";
import { isFirm, mayClaim, onlyNamedHosts, queueAtMaxLater, roomLater, take, wantsHost } from "./room.ts";
import { type Take, Taking } from "./taking.ts";

export interface Solution {
  readonly node: Node;
  /** In the order of the list of candidates. */
  readonly takes: readonly Take[];
}

/** The best of this many nodes that fit wins. */
const NODES_COMPARED = 8;
/** Where few nodes fit, this many that do not, after one that does, end the search. */
const MISSES_ALLOWED = 32;

const SPARE_CANDIDATES = 16;

/** For one container of one ask. It leaves the books as it found them. */
export class Search {
  readonly #asker: Asker;
  readonly #donors: Donors;
  readonly #cluster: Cluster;
  readonly #forHeadroom: Container[] = [];
  readonly #tried = new Set<Node>();
  /** Nodes that fit with no AM taken, and those since the first that do not. */
  #found = 0;
  #misses = 0;
  #best: (Solution & { last: Container }) | undefined;

  constructor(asker: Asker, donors: Donors, cluster: Cluster) {
    this.#asker = asker;
    this.#donors = donors;
    this.#cluster = cluster;
  }

  /** Tries the nodes of the candidates below `scope`, and `withRoom`, where only a maximum stands in the way. */
  run(scope: Queue, withRoom: Node | undefined): Solution | undefined {
    const { ask, account } = this.#asker;
    const { partition } = account.queue;
    this.#listForHeadroom();
    for (const name of ask.places.keys()) {
      const node = this.#cluster.node(name);
      if (node?.partition === partition && wantsHost(ask, node)) this.#consider(node);
      if (this.#seenEnough) break;
    }
    if (this.#found > 0 || onlyNamedHosts(ask, this.#cluster)) return this.#best;

    this.#donors.some(this.#asker, scope, (candidate) => {
      this.#consider(candidate.node);
      // No node that is yet to be tried has a victim this early in the list.
      return this.#best?.last === candidate || this.#seenEnough;
    });
    if (withRoom) this.#consider(withRoom);
    return this.#best;
  }

  get #seenEnough(): boolean {
    const triedAll = this.#tried.size === this.#asker.account.queue.partition.nodes.size;
    return triedAll || this.#found >= NODES_COMPARED || this.#misses >= MISSES_ALLOWED;
  }

  /** Room under a maximum can be made on any node. The first few candidates below each full queue are enough. */
  #listForHeadroom(): void {
    const { ask, account } = this.#asker;
    const wanted = SPARE_CANDIDATES + ask.size.memory / this.#cluster.scheduler.minAllocation.memory;
    let full = queueAtMaxLater(account.queue, ask.size);
    for (; full?.parent; full = queueAtMaxLater(full.parent, ask.size)) {
      const enough = this.#forHeadroom.length + wanted;
      this.#donors.some(this.#asker, full, (candidate) => this.#forHeadroom.push(candidate) >= enough);
    }
  }

  #consider(node: Node): void {
    if (this.#tried.has(node) || !node.counted) return;
    this.#tried.add(node);
    if (!this.#cluster.responsive(node) || !mayClaim(this.#asker.ask, node)) return;
    if (this.#plainlyFitsButNoBetter(node) || this.#tryNode(node)) this.#found++;
    else if (this.#found > 0) this.#misses++;
  }

  /** Spares most nodes of a large cluster the sorting and the trial takes. */
  #plainlyFitsButNoBetter(node: Node): boolean {
    const last = this.#best?.last;
    if (!last || last.am || this.#forHeadroom.length > 0) return false;
    return (
      !this.#wouldDo(node, (one) => this.#donors.compare(one, last) < 0) &&
      this.#wouldDo(
        node,
        (one) => !one.am && this.#asker.mayTakeFreely(one.account, node.size) && mayLose(one),
      )
    );
  }

  /** Whether the node's containers that pass the test would make room enough. */
  #wouldDo(node: Node, test: (container: Container) => boolean): boolean {
    const room = roomLater(node);
    for (const container of node.containers) {
      if (container.notice || !test(container)) continue;
      take(room, container.size, -1);
      if (fits(this.#asker.ask.size, room)) return true;
    }
    return fits(this.#asker.ask.size, room);
  }

  /** Returns whether it fits with no AM taken. */
  #tryNode(node: Node): boolean {
    if (!this.#wouldDo(node, this.#isCandidate)) return false;
    const candidates: Container[] = [];
    const within =
      this.#forHeadroom.length > 0 ? new Set([...node.containers, ...this.#forHeadroom]) : node.containers;
    for (const container of within) if (this.#isCandidate(container)) candidates.push(container);
    candidates.sort(this.#donors.compare);
    const takes = new Taking(this.#asker, node, candidates, this.#cluster).find();
    const last = takes?.at(-1)?.victim;
    if (!takes || !last) return false;
    if (!this.#best || this.#donors.compare(last, this.#best.last) < 0) this.#best = { node, takes, last };
    return !last.am;
  }

  readonly #isCandidate = (container: Container): boolean =>
    !container.notice && this.#donors.mayApproach(this.#asker, container.account) && mayLose(container);
}

/** An AM is spared while its app has a claim, and so is a task whose room would only fill its own app's claim. */
function mayLose({ am, account, app, node }: Container): boolean {
  if (account.held.count === 0) return !am || account.queue.spec.amPreemptable;
  return !am && !node.holds.some((hold) => isFirm(hold) && hold.ask.app === app);
}
