/** Finds, for one wanted container at a time, a node on which enough can be taken. */
import { NOTHING, type Resource } from "../../../../../shared/protocol/resource.ts";
import { fits } from "../../../ledger/tally.ts";
import type { AppAccount, Ask, Cluster, Container, Node, Partition } from "../../../policy.ts";
import { minus, plus, remainder, sumOf } from "../measure.ts";
import type { FairState } from "./assigner.ts";
import { type AppShares, isBelow } from "./shares.ts";

export interface Want {
  readonly ask: Ask;
  /** A host or a rack. Undefined if any node will do. */
  readonly place: string | undefined;
  /** Whether to look elsewhere as well, if the place would cost an AM. */
  readonly relaxed: boolean;
  readonly count: number;
}

/** The containers that the starvation pays for. One larger than the starvation preempts nothing. */
export function wantsOf({ asks, queue }: AppAccount, starvationMb: number, cluster: Cluster): Want[] {
  const wants: Want[] = [];
  let leftMb = starvationMb;
  for (const ask of asks) {
    if (ask.size.memory > leftMb) continue;
    for (const row of rowsOf(ask, queue.partition, cluster)) {
      const count = Math.min(row.count, Math.floor(leftMb / ask.size.memory));
      if (!(count > 0)) continue;
      leftMb -= count * ask.size.memory;
      wants.push({ ...row, count });
    }
  }
  return wants;
}

/** Each container counts once: by its host if the ask names one in that rack, else by rack, else anywhere. */
function rowsOf(ask: Ask, { nodes }: Partition, cluster: Cluster): Want[] {
  const named = [...ask.places].filter(([, row]) => row.count > 0);
  if (named.length === 0) return [{ ask, place: undefined, relaxed: false, count: ask.count }];
  const hosts = named.flatMap(([name]) => cluster.node(name) ?? []).filter((host) => nodes.has(host));
  const hostRacks = new Set(hosts.map(({ rack }) => rack));
  return named.filter(([name]) => !hostRacks.has(name)).map(([place, row]) => ({ ask, place, ...row }));
}

/** What one node would give for one size. */
interface Yield {
  readonly victims: Container[];
  readonly enough: boolean;
  readonly ams: number;
  /** It stands until this rises. */
  readonly notices: number;
}

/** In the order of the nodes. One that has nothing to give is left out. */
type Yields = Map<Node, Yield | undefined>;

/** Those on the node, and those of the apps that would lose something there. */
function noticesAround(node: Node, victims: readonly Container[]): number {
  let notices = node.warned.count;
  for (const { account } of victims) notices += account.warned.count;
  return notices;
}

/** Serves one round, in which notices are only added. */
export class Victims {
  private readonly partition: Partition;
  private readonly state: FairState;
  /** By size. */
  private readonly yields = new Map<string, Yields>();

  constructor(partition: Partition, state: FairState) {
    this.partition = partition;
    this.state = state;
  }

  for({ ask, place, relaxed }: Want): Container[] | undefined {
    const yields = this.yieldsFor(ask.size);
    const near = place === undefined ? yields.keys() : this.nodesIn(place);
    const best = this.cheapest(ask.size, yields, near, Infinity);
    if (!best || best.ams === 0 || !relaxed) return best?.victims;
    return (this.cheapest(ask.size, yields, yields.keys(), best.ams) ?? best).victims;
  }

  private nodesIn(place: string): Iterable<Node> {
    const host = this.state.cluster.node(place);
    return host ? [host] : (this.partition.racks.get(place) ?? []);
  }

  private yieldsFor({ memory, vcores }: Resource): Yields {
    const key = `${memory}/${vcores}`;
    const yields =
      this.yields.get(key) ?? new Map(Array.from(this.partition.nodes, (node) => [node, undefined]));
    this.yields.set(key, yields);
    return yields;
  }

  /** The first node's victims that include no AM, or else those with the fewest, if under `amLimit`. */
  private cheapest(size: Resource, yields: Yields, nodes: Iterable<Node>, amLimit: number) {
    let best: Yield | undefined;
    for (const node of nodes) {
      let found = yields.get(node);
      if (!found && !yields.has(node)) continue;
      if (!found || found.notices !== noticesAround(node, found.victims)) {
        found = yieldOf(node, size, this.state);
        if (found.enough || found.victims.length > 0) yields.set(node, found);
        else yields.delete(node);
      }
      if (found.enough && found.ams < (best?.ams ?? amLimit)) best = found;
      if (best?.ams === 0) break;
    }
    return best;
  }
}

/** Hadoop walks a hash table, so age plays no part. This scatters containers alike on every run. */
const scatter = ({ serial }: Container) => Math.imul(serial, 0x9e3779b1);

/** Room is tested only after a container has been looked at, so a node with room can still lose one. */
function yieldOf(node: Node, size: Resource, { earmarks, shares }: FairState): Yield {
  const reserved = sumOf(node.holds, ({ ask }) => ask.size);
  let room = remainder(node.free, plus(reserved, earmarks.total(node)));
  let enough = false;
  const hasRoom = fits(size, room);
  const candidates: Container[] = [];
  for (const container of node.containers) {
    if (!container.notice && (hasRoom || canLose(container, container.size, shares)))
      candidates.push(container);
  }
  const victims: Container[] = [];
  const lost = new Map<AppAccount, Resource>();
  for (const container of candidates.sort((a, b) => Number(a.am) - Number(b.am) || scatter(a) - scatter(b))) {
    const loss = plus(lost.get(container.account) ?? NOTHING, container.size);
    if (canLose(container, loss, shares)) {
      victims.push(container);
      lost.set(container.account, loss);
      room = plus(room, container.size);
    }
    enough = fits(size, room);
    if (enough) break;
  }
  return {
    victims,
    enough,
    ams: victims.filter(({ am }) => am).length,
    notices: noticesAround(node, victims),
  };
}

/** An app is never pushed below its own fair share, whatever its queue holds. */
function canLose({ account, am }: Container, loss: Resource, shares: AppShares): boolean {
  const { queue, used, warned } = account;
  if (!queue.spec.preemptable || (am && !queue.spec.amPreemptable)) return false;
  return !isBelow(queue, minus(minus(used, warned), loss), shares.of(account));
}
