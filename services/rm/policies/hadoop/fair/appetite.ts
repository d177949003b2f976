import { Changes } from "../../../../../shared/changes.ts";
import { type Resource, smaller } from "../../../../../shared/protocol/resource.ts";
import { fits } from "../../../ledger/tally.ts";
import type { Partition, Queue } from "../../../policy.ts";
import { amAllowance } from "./am-share.ts";
import type { Kind } from "./askers.ts";
import type { FairState } from "./assigner.ts";
import { mayHaveQuota } from "./reserving.ts";
import { queueShare } from "./shares.ts";

const ANY_NODE: Resource = { memory: -Infinity, vcores: -Infinity };
const NO_NODE: Resource = { memory: Infinity, vcores: Infinity };

/**
 * The least that a node must have free for its heartbeat to do anything, so that full nodes can stay quiet.
 * It may be too low, and is never too high.
 */
export class Appetite {
  private readonly partition: Partition;
  private readonly state: FairState;
  private readonly changed = new Changes<Queue>();
  private readonly byLeaf = new Map<Queue, Resource>();
  private least = NO_NODE;
  private mayBeTooLow = false;
  private sharesVersion: number | undefined;
  private starvationVersion = 0;

  constructor(partition: Partition, state: FairState) {
    this.partition = partition;
    this.state = state;
  }

  leafChanged(leaf: Queue): void {
    this.changed.add(leaf);
    this.mayBeTooLow = true;
  }

  /** After a heartbeat that did nothing. */
  doubt(): void {
    if (!this.mayBeTooLow) return;
    this.catchUp();
    this.mayBeTooLow = false;
    this.least = NO_NODE;
    for (const least of this.byLeaf.values()) this.lowerTo(least);
  }

  get leastFree(): Resource {
    this.catchUp();
    return this.least;
  }

  private catchUp(): void {
    const { sharesVersion, queues } = this.partition;
    const { version } = this.state.starvation;
    if (this.sharesVersion !== sharesVersion || this.starvationVersion !== version) {
      this.sharesVersion = sharesVersion;
      this.starvationVersion = version;
      this.byLeaf.clear();
      this.least = NO_NODE;
      this.mayBeTooLow = false;
      this.changed.take();
      this.include(queues.values());
    } else if (this.changed.any) this.include(this.changed.take());
  }

  private include(queues: Iterable<Queue>): void {
    for (const queue of queues) {
      const least = queue.askers.length > 0 ? this.leastFor(queue) : undefined;
      if (least) {
        this.byLeaf.set(queue, least);
        this.lowerTo(least);
      } else this.byLeaf.delete(queue);
    }
  }

  private lowerTo(size: Resource): void {
    if (!fits(this.least, size)) this.least = smaller(this.least, size);
  }

  private leastFor(leaf: Queue): Resource {
    const { scheduler } = this.state.cluster;
    const askers = this.state.askers.of(leaf);
    if (askers.groups.some(({ countsMisses }) => countsMisses)) return ANY_NODE;
    // Without a share, the room for AMs follows the whole cluster's use, and not the leaf's.
    const amRoomMb = queueShare(leaf).memory > 0 ? amAllowance(leaf).memory - leaf.amUsed.memory : Infinity;
    const allowed = ({ am, size }: Kind) => !am || size.memory <= amRoomMb;
    const mayReserve = askers.firstResult(
      (kind, account) => allowed(kind) && kind.large && this.state.starvation.anyStarvedFrom(account),
      (account) => mayHaveQuota(account, scheduler),
    );
    if (mayReserve) return ANY_NODE;
    let least = NO_NODE;
    for (const kind of askers.groups) if (allowed(kind)) least = smaller(least, kind.size);
    return least;
  }
}
