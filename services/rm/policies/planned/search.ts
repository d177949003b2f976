/** What to take, so that one container fits on one node. */
import type { NoticeReason } from "../../../../shared/protocol/events.ts";
import { fits } from "../../ledger/tally.ts";
import type { Cluster, Container, Node, Notice } from "../../policy.ts";
import type { Asker } from "./asker.ts";
import type { Donors } from "./donors.ts";
import { isBelow, isFirm, mayClaim, queueAtMaxLater, roomLater, take, wantsHost } from "./room.ts";

/** A victim, with the tasks that go down with it if it is an AM. */
export interface Take {
  readonly victim: Container;
  readonly withIt: readonly Container[];
  readonly reason: NoticeReason;
}

export interface Solution {
  readonly node: Node;
  /** In the order of the list of candidates. */
  readonly takes: readonly Take[];
}

/** The best of this many nodes that fit wins. */
const NODES_COMPARED = 8;
/** Bounds the backing up from dead ends on one node. */
const TRIES_PER_CANDIDATE = 16;

const SPARE_CANDIDATES = 16;

const DRAFT_NOTICE: Notice = { reason: "guarantee", contract: "strict", deadlineMs: Infinity };

export function markTake({ draft }: Cluster, { victim, withIt }: Omit<Take, "reason">, taken: boolean): void {
  draft.mark(victim, taken ? DRAFT_NOTICE : undefined);
  for (const task of withIt) draft.mark(task, taken ? DRAFT_NOTICE : undefined);
}

/** Leaves the books as it found them. `withRoom` is a node where only a maximum stands in the way. */
export function search(
  asker: Asker,
  withRoom: Node | undefined,
  donors: Donors,
  cluster: Cluster,
): Solution | undefined {
  const { ask } = asker;
  const forHeadroom = candidatesForHeadroom(asker, donors, cluster);
  const tried = new Set<Node>();
  let best: (Solution & { last: Container }) | undefined;
  let found = 0;
  const consider = (node: Node) => {
    tried.add(node);
    if (!cluster.responsive(node) || !fits(ask.size, node.partition.bound(node.size)) || !mayClaim(ask, node))
      return;
    const takes = takesOn(node, forHeadroom, asker, donors, cluster);
    const last = takes?.at(-1)?.victim;
    if (!takes || !last) return;
    if (!last.am) found++;
    if (!best || donors.compare(last, best.last) < 0) best = { node, takes, last };
  };

  for (const name of ask.places.keys()) {
    const node = cluster.node(name);
    if (node?.partition === asker.account.queue.partition && wantsHost(ask, node)) consider(node);
    if (found >= NODES_COMPARED) break;
  }
  if (found > 0) return best;

  for (const candidate of donors.candidates(asker)) {
    if (!tried.has(candidate.node)) consider(candidate.node);
    // No node that is yet to be tried has a victim this early in the list.
    if (best?.last === candidate || found >= NODES_COMPARED) break;
  }
  if (withRoom && !tried.has(withRoom)) consider(withRoom);
  return best;
}

/** Room under a maximum can be made on any node. The first few candidates below each full queue are enough. */
function candidatesForHeadroom(asker: Asker, donors: Donors, { scheduler }: Cluster): Container[] {
  const { size } = asker.ask;
  const candidates: Container[] = [];
  for (
    let full = queueAtMaxLater(asker.account.queue, size);
    full?.parent;
    full = queueAtMaxLater(full.parent, size)
  ) {
    let wanted = SPARE_CANDIDATES + size.memory / scheduler.minAllocation.memory;
    for (const candidate of donors.candidates(asker)) {
      if (!isBelow(candidate.account.queue, full)) continue;
      candidates.push(candidate);
      if (--wanted <= 0) break;
    }
  }
  return candidates;
}

function takesOn(
  node: Node,
  forHeadroom: readonly Container[],
  asker: Asker,
  donors: Donors,
  cluster: Cluster,
): Take[] | undefined {
  const { size } = asker.ask;
  const leaf = asker.account.queue;
  const candidates = [
    ...(forHeadroom.length > 0 ? new Set([...node.containers, ...forHeadroom]) : node.containers),
  ].filter((one) => !one.notice && mayLose(one) && asker.mayApproach(one.account));
  const most = roomLater(node);
  for (const candidate of candidates) if (candidate.node === node) take(most, candidate.size, -1);
  if (!fits(size, most)) return undefined;
  candidates.sort((a, b) => donors.compare(a, b));

  const takes: Take[] = [];
  const enough = () => fits(size, roomLater(node)) && !queueAtMaxLater(leaf, size);
  let triesLeft = TRIES_PER_CANDIDATE * candidates.length;
  const extend = (from: number): boolean => {
    if (enough()) return true;
    const [roomy, full] = [fits(size, roomLater(node)), queueAtMaxLater(leaf, size)];
    const helps = (one: Container) =>
      (!roomy && one.node === node) || (full && isBelow(one.account.queue, full));
    let deadEnd: Container | undefined;
    for (
      let index = from, victim = candidates[index];
      victim && triesLeft-- > 0;
      victim = candidates[++index]
    ) {
      if (victim.notice || alike(victim, deadEnd) || !helps(victim)) continue;
      deadEnd = victim;
      const next = tryTake(victim, asker, cluster);
      if (!next) continue;
      takes.push(next);
      if (extend(index + 1)) return true;
      takes.pop();
      markTake(cluster, next, false);
    }
    return false;
  };
  if (!extend(0)) return undefined;

  const needed = withoutNeedless(takes, enough, cluster);
  for (const one of needed) markTake(cluster, one, false);
  return needed;
}

/** An AM is spared while its app has a claim, and so is a task whose room would only fill its own app's claim. */
function mayLose({ am, account, app, node }: Container): boolean {
  if (account.held.count === 0) return !am || account.queue.spec.amPreemptable;
  return !am && !node.holds.some((hold) => isFirm(hold) && hold.ask.app === app);
}

/** If one of two such containers leads nowhere, so does the other. */
function alike(a: Container, b: Container | undefined): boolean {
  return (
    a.account === b?.account &&
    a.am === b.am &&
    a.node === b.node &&
    a.size.memory === b.size.memory &&
    a.size.vcores === b.size.vcores
  );
}

/** Leaves the take on the books if the rules allow it. */
function tryTake(victim: Container, asker: Asker, cluster: Cluster): Take | undefined {
  const { account, app, am } = victim;
  if (!asker.mayApproach(account)) return undefined;
  const withIt = am ? app.containers().filter((one) => !one.am && !one.notice) : [];
  markTake(cluster, { victim, withIt }, true);
  const reason = asker.justify(account, am);
  if (reason) return { victim, withIt, reason };
  markTake(cluster, { victim, withIt }, false);
  return undefined;
}

/** Hands back each victim that later ones have made needless, dearest first. */
function withoutNeedless(takes: readonly Take[], enough: () => boolean, cluster: Cluster): Take[] {
  const needed: Take[] = [];
  for (const one of takes.toReversed()) {
    const goesAnyway = needed.some(({ victim }) => victim.am && victim.app === one.victim.app);
    markTake(cluster, one, false);
    if (!goesAnyway && enough()) continue;
    markTake(cluster, one, true);
    needed.unshift(one);
  }
  return needed;
}
