/** What to take, so that one container fits on one node. */
import type { NoticeReason } from "../../../../shared/protocol/events.ts";
import type { Resource } from "../../../../shared/protocol/resource.ts";
import { fits } from "../../ledger/tally.ts";
import type { Cluster, Container, Node, Notice } from "../../policy.ts";
import type { Asker } from "./asker.ts";
import type { Candidate } from "./candidate.ts";
import { isBelow, queueAtMaxLater, roomLater, roomNow, take } from "./room.ts";
import type { Site } from "./sites.ts";

/** A victim, with the tasks that go down with it if it is an AM. */
export interface Take {
  readonly victim: Container;
  readonly withIt: readonly Container[];
  reason: NoticeReason;
}

/** Bounds the backing up from dead ends. */
const TRIES_PER_CANDIDATE = 16;

const DRAFT_NOTICE: Notice = { reason: "guarantee", contract: "strict", deadlineMs: Infinity };
const NO_TASKS: readonly Container[] = [];

export function markTake({ draft }: Cluster, { victim, withIt }: Take, taken: boolean): void {
  draft.mark(victim, taken ? DRAFT_NOTICE : undefined);
  for (const task of withIt) draft.mark(task, taken ? DRAFT_NOTICE : undefined);
}

/** What a `Taking` would find, where other queues give the first candidates freely and no maximum is in the way. */
export function plainTakes(asker: Asker, site: Site, candidates: readonly Candidate[]): Take[] | undefined {
  const { size } = asker.ask;
  const room = roomLater(site.node);
  let count = 0;
  while (!fits(size, room)) {
    const next = candidates[count++];
    if (!next || !site.givesFreely(next, asker) || next.container.account.queue === asker.account.queue)
      return undefined;
    take(room, next.size, -1);
  }
  const takes: Take[] = [];
  while (count-- > 0) {
    const victim = (candidates[count] as Candidate).container;
    take(room, victim.size);
    if (fits(size, room)) continue;
    take(room, victim.size, -1);
    takes.push({ victim, withIt: NO_TASKS, reason: "guarantee" });
  }
  return takes.toReversed();
}

/** One walk along one node's candidates. It leaves the books as it found them. */
export class Taking {
  readonly #asker: Asker;
  readonly #node: Node;
  readonly #candidates: readonly Candidate[];
  readonly #cluster: Cluster;
  /** What the node's warned containers must add up to. */
  readonly #shortfall: Resource;
  readonly #takes: Take[] = [];
  #triesLeft: number;

  constructor(asker: Asker, node: Node, candidates: readonly Candidate[], cluster: Cluster) {
    const { size } = asker.ask;
    const room = roomNow(node);
    this.#asker = asker;
    this.#node = node;
    this.#candidates = candidates;
    this.#cluster = cluster;
    this.#shortfall = { memory: size.memory - room.memory, vcores: size.vcores - room.vcores };
    this.#triesLeft = TRIES_PER_CANDIDATE * candidates.length;
  }

  find(): Take[] | undefined {
    if (!this.#extend(0)) return undefined;
    this.#handBackNeedless();
    for (const one of this.#takes) markTake(this.#cluster, one, false);
    return this.#takes;
  }

  get #roomy(): boolean {
    return fits(this.#shortfall, this.#node.warned);
  }

  get #fullQueue() {
    return queueAtMaxLater(this.#asker.account.queue, this.#asker.ask.size);
  }

  #extend(from: number): boolean {
    const roomy = this.#roomy;
    const full = this.#fullQueue;
    if (roomy && !full) return true;
    let deadEnd: Container | undefined;
    for (let index = from; index < this.#candidates.length && this.#triesLeft-- > 0; index++) {
      const victim = (this.#candidates[index] as Candidate).container;
      const helps = (!roomy && victim.node === this.#node) || (full && isBelow(victim.account.queue, full));
      if (!helps || victim.notice || alike(victim, deadEnd)) continue;
      deadEnd = victim;
      const next = this.#tryTake(victim);
      if (!next) continue;
      this.#takes.push(next);
      if (this.#extend(index + 1)) return true;
      this.#takes.pop();
      markTake(this.#cluster, next, false);
    }
    return false;
  }

  /** Leaves the take on the books if the rules allow it. */
  #tryTake(victim: Container): Take | undefined {
    const { account, app, am } = victim;
    if (!this.#asker.mayApproach(account)) return undefined;
    const withIt = am ? app.containers().filter((one) => !one.am && !one.notice) : NO_TASKS;
    const one: Take = { victim, withIt, reason: "guarantee" };
    markTake(this.#cluster, one, true);
    const reason = this.#asker.justify(account, am);
    if (!reason) {
      markTake(this.#cluster, one, false);
      return undefined;
    }
    one.reason = reason;
    return one;
  }

  /** Hands back each victim that later ones have made needless, dearest first. The last is always needed. */
  #handBackNeedless(): void {
    const takes = this.#takes;
    for (let index = takes.length - 2; index >= 0; index--) {
      const one = takes[index] as Take;
      markTake(this.#cluster, one, false);
      if (this.#roomy && !this.#fullQueue && !goesWithItsAm(one.victim, takes)) takes.splice(index, 1);
      else markTake(this.#cluster, one, true);
    }
  }
}

function goesWithItsAm({ am, app }: Container, takes: readonly Take[]): boolean {
  return !am && takes.some(({ victim }) => victim.am && victim.app === app);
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
