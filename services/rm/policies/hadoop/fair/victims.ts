/** Finds, for one wanted container at a time, a node on which enough can be taken. */
import { NOTHING, type Resource } from "../../../../../shared/protocol/resource.ts";
import { fits } from "../../../ledger/tally.ts";
import type { AppAccount, Ask, Container, Node } from "../../../policy.ts";
import { minus, plus, remainder, sumOf } from "../measure.ts";
import type { Earmarks } from "./earmarks.ts";
import { appShare, isBelow } from "./shares.ts";

export interface Want {
  readonly ask: Ask;
  readonly nodes: readonly Node[];
  /** Where to look as well, if the named nodes would cost an AM. */
  readonly otherNodes: readonly Node[];
  readonly count: number;
}

/** The containers that the starvation pays for. One larger than the starvation preempts nothing. */
export function wantsOf({ asks, queue }: AppAccount, starvation: Resource): Want[] {
  const all = [...queue.partition.nodes];
  let leftMb = starvation.memory;
  return asks.flatMap((ask) =>
    rowsOf(ask, all).flatMap(({ nodes, count: asked, relaxed }) => {
      const count = Math.min(asked, Math.floor(leftMb / ask.size.memory));
      if (!(count > 0)) return [];
      leftMb -= count * ask.size.memory;
      const otherNodes = relaxed ? all.filter((node) => !nodes.includes(node)) : [];
      return [{ ask, nodes, otherNodes, count }];
    }),
  );
}

/** Each container counts once: by its host if the ask names one in that rack, else by rack, else anywhere. */
function rowsOf({ places, count }: Ask, all: readonly Node[]) {
  const named = [...places].filter(([, row]) => row.count > 0);
  if (named.length === 0) return [{ nodes: all, count, relaxed: false }];
  const hostRacks = new Set(all.filter((node) => places.get(node.id)?.count).map((node) => node.rack));
  return named
    .filter(([name]) => !hostRacks.has(name))
    .map(([name, row]) => ({ ...row, nodes: all.filter((node) => node.id === name || node.rack === name) }));
}

const amsAmong = (containers: readonly Container[]) => containers.filter(({ am }) => am).length;

export function victimsFor({ ask, nodes, otherNodes }: Want, earmarks: Earmarks): Container[] | undefined {
  const best = cheapest(ask.size, nodes, earmarks, Infinity);
  if (!best || amsAmong(best) === 0) return best;
  return cheapest(ask.size, otherNodes, earmarks, amsAmong(best)) ?? best;
}

/** The first node's victims that include no AM, or else those with the fewest, if under `amLimit`. */
function cheapest(size: Resource, nodes: readonly Node[], earmarks: Earmarks, amLimit: number) {
  let best: Container[] | undefined;
  for (const node of nodes) {
    const victims = victimsOn(node, size, earmarks);
    if (!victims || amsAmong(victims) >= (best ? amsAmong(best) : amLimit)) continue;
    best = victims;
    if (amsAmong(best) === 0) break;
  }
  return best;
}

/** Hadoop walks a hash table, so age plays no part. This scatters containers alike on every run. */
const scatter = ({ serial }: Container) => Math.imul(serial, 0x9e3779b1);

/** Room is tested only after a container has been looked at, so a node with room can still lose one. */
function victimsOn(node: Node, size: Resource, earmarks: Earmarks): Container[] | undefined {
  const reserved = sumOf(node.holds, ({ ask }) => ask.size);
  let room = remainder(node.free, plus(reserved, earmarks.total(node)));
  const unmarked = [...node.containers].filter(({ notice }) => !notice);
  const victims: Container[] = [];
  const lost = new Map<AppAccount, Resource>();
  for (const container of unmarked.sort((a, b) => Number(a.am) - Number(b.am) || scatter(a) - scatter(b))) {
    const loss = plus(lost.get(container.account) ?? NOTHING, container.size);
    if (canLose(container, loss)) {
      victims.push(container);
      lost.set(container.account, loss);
      room = plus(room, container.size);
    }
    if (fits(size, room)) return victims;
  }
  return undefined;
}

/** An app is never pushed below its own fair share, whatever its queue holds. */
function canLose({ account, am }: Container, loss: Resource): boolean {
  const { queue, used, warned } = account;
  if (!queue.spec.preemptable || (am && !queue.spec.amPreemptable)) return false;
  return !isBelow(queue, minus(minus(used, warned), loss), appShare(account));
}
