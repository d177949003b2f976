import type { Resource } from "../../../shared/protocol/resource.ts";
import { queueShares } from "../../../shared/scenario/guarantees.ts";
import type { QueueSpec, SchedulerSettings } from "../../../shared/scenario/model.ts";
import { Queue } from "./account.ts";
import type { Node } from "./node.ts";
import { Tally } from "./tally.ts";

/** The nodes with one label, and every queue's account of them. */
export class Partition {
  readonly label: string;
  readonly root: Queue;
  readonly queues = new Map<string, Queue>();
  /** Those that are running or draining. */
  readonly nodes = new Set<Node>();
  /** Their sizes; of a draining node, only what it still runs. */
  readonly total = new Tally();
  /** Whether vcores count, as well as memory. */
  dominant = false;
  /** Set when nodes, queues or the active leaves change, until the shares are worked out again. */
  stale = true;

  constructor(label: string, scheduler: SchedulerSettings) {
    this.label = label;
    this.root = this.#adopt(scheduler, scheduler.root, undefined);
    this.configure(scheduler);
  }

  /** Takes on new settings, and any queue that they add. */
  configure(scheduler: SchedulerSettings): void {
    this.dominant = scheduler.resources === "dominant";
    this.#adopt(scheduler, scheduler.root, undefined);
    this.stale = true;
  }

  /** Adds or updates a queue and those below it. */
  #adopt(scheduler: SchedulerSettings, spec: QueueSpec, parent: Queue | undefined): Queue {
    let queue = this.queues.get(spec.path);
    if (!queue) {
      queue = new Queue(this, spec, parent);
      this.queues.set(spec.path, queue);
      parent?.children.push(queue);
    }
    queue.spec = spec;
    queue.weighsVcores = this.dominant && (scheduler.type === "capacity" || spec.order === "drf");
    for (const child of spec.children) this.#adopt(scheduler, child, queue);
    return queue;
  }

  divide(scheduler: SchedulerSettings, propagateMinimums: boolean): void {
    const isActive = (leaf: QueueSpec) => Boolean(this.queues.get(leaf.path)?.apps.length);
    const shares = queueShares(scheduler, this.total, { label: this.label, isActive, propagateMinimums });
    for (const [path, { guarantee, min, max }] of shares) {
      const queue = this.queues.get(path);
      if (!queue) continue;
      queue.guarantee = guarantee;
      queue.min = min;
      queue.max = this.bound(max);
    }
    this.stale = false;
  }

  /** The resource as a limit: without a bound on vcores where they block nothing. */
  bound({ memory, vcores }: Resource): Resource {
    return { memory, vcores: this.dominant ? vcores : Infinity };
  }

  /** One number to compare amounts by: memory, or the larger share of the partition scaled to memory. */
  measure(memory: number, vcores: number): number {
    if (!this.dominant || this.total.vcores === 0) return memory;
    return Math.max(memory, (vcores * this.total.memory) / this.total.vcores);
  }
}
