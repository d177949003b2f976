/** Why a fair-scheduler app waits, for `usurp explain`. The RM adds the queues' maxima itself. */
import { NOTHING, type Resource } from "../../../../../shared/protocol/resource.ts";
import { fits } from "../../../ledger/tally.ts";
import type { AppAccount, Blocker, Queue, Waits } from "../../../policy.ts";
import { plus } from "../measure.ts";
import { amAllowance } from "./am-share.ts";
import type { Group } from "./askers.ts";
import type { FairState } from "./assigner.ts";
import { isBusy } from "./preemptor.ts";
import { isBelow } from "./shares.ts";

/** The apps that wait for AMs of one size. */
interface AmLine {
  readonly withinLimit: ReadonlySet<AppAccount>;
  /** What holds the others back. */
  readonly limit: Blocker;
}

/** Most of a backlog waits behind the AM limit, and is not looked at again until it nears the head of the line. */
export class Obstacles {
  private readonly state: FairState;
  /** By leaf, the other apps that may want something. */
  private readonly watched = new Map<Queue, Set<AppAccount>>();

  constructor(state: FairState) {
    this.state = state;
  }

  accountChanged(account: AppAccount): void {
    const accounts = this.watchedIn(account.queue);
    if (account.app.admitted) accounts.add(account);
    else accounts.delete(account);
  }

  waitsIn(leaf: Queue): Waits {
    const askers = this.state.askers.of(leaf);
    const accounts = this.watchedIn(leaf);
    for (const account of accounts) if (account.asks.length === 0) accounts.delete(account);
    const lines = new Map<Group | undefined, AmLine>();
    for (const group of askers.groups) if (group.am) lines.set(group, amLineOf(group, leaf));
    for (const { withinLimit } of lines.values()) for (const account of withinLimit) accounts.add(account);
    const obstacleOf = (account: AppAccount) => {
      const line = account.asks[0]?.am ? lines.get(askers.groupOf(account)) : undefined;
      if (!line || line.withinLimit.has(account)) return preemptionObstacle(account, this.state);
      accounts.delete(account);
      return line.limit;
    };
    return { accounts, obstacleOf };
  }

  private watchedIn(leaf: Queue): Set<AppAccount> {
    const accounts = this.watched.get(leaf) ?? new Set();
    this.watched.set(leaf, accounts);
    return accounts;
  }
}

/** Room for one AM is no room for those behind it. */
function amLineOf(group: Group, leaf: Queue): AmLine {
  const allowance = allowanceFor(group.size, leaf);
  const withinLimit = new Set<AppAccount>();
  let wanted = plus(leaf.amUsed, group.size);
  for (const { item } of group.apps.entries) {
    if (!fits(wanted, allowance)) break;
    withinLimit.add(item);
    wanted = plus(wanted, group.size);
  }
  // Where vcores are what binds, a figure in memory would mislead.
  const limitMb = wanted.memory > allowance.memory ? allowance.memory : undefined;
  const limit: Blocker = { reason: "am-limit", queue: leaf, limitMb, usedMb: leaf.amUsed.memory };
  return { withinLimit, limit };
}

/** A full cluster shrinks the allowance to nothing, and is then the cause itself. */
function allowanceFor(size: Resource, leaf: Queue): Resource {
  const [now, whenEmpty] = [amAllowance(leaf), amAllowance(leaf, NOTHING)];
  return fits(whenEmpty, now) || hasRoom(leaf, size) ? now : whenEmpty;
}

function hasRoom({ partition }: Queue, size: Resource): boolean {
  if (!fits(plus(partition.root.used, size), partition.bound(partition.total))) return false;
  for (const node of partition.nodes) if (fits(size, node.free)) return true;
  return false;
}

function preemptionObstacle(account: AppAccount, { cluster, starvation }: FairState): Blocker | undefined {
  const { queue, used, asks } = account;
  if (!cluster.preemption.enabled) return undefined;
  const { nextCheckMs, foundVictims } = starvation.of(account);
  const resting = nextCheckMs > cluster.now();
  if (resting && foundVictims) return { reason: "awaiting-victims", queue };
  const line = starvation.lineOf(account);
  const mayPreempt =
    queue.used.memory < queue.spec.min.memory ||
    (isBelow(queue, used, line) && asks.some(({ size }) => used.memory + size.memory <= line.memory));
  if (!mayPreempt) return { reason: "at-guarantee", queue, limitMb: line.memory, usedMb: used.memory };
  if (resting) return { reason: "no-victims", queue };
  return { reason: isBusy(queue.partition, cluster) ? "timeout" : "dead-zone", queue };
}
