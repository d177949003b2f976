import { NOTHING, type Resource } from "../../../shared/protocol/resource.ts";
import { queueShares, type ShareRules } from "../../../shared/scenario/guarantees.ts";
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
  /** What has changed since the shares were worked out: the nodes or queues, or only which leaves are active. */
  stale: "bounds" | "activity" | undefined = "bounds";
  /** Rises each time that they are worked out, so that whatever was derived from them can be dropped. */
  sharesVersion = 0;
  /** The queues that were last given a share. */
  readonly #sharing: Queue[] = [];

  constructor(label: string, scheduler: SchedulerSettings) {
    this.label = label;
    this.root = this.#adopt(scheduler, scheduler.root, undefined);
    this.configure(scheduler);
  }

  /** Takes on new settings, and any queue that they add. */
  configure(scheduler: SchedulerSettings): void {
    this.dominant = scheduler.resources === "dominant";
    this.#adopt(scheduler, scheduler.root, undefined);
    this.stale = "bounds";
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

  divide(scheduler: SchedulerSettings, rules: ShareRules): void {
    const isActive = (leaf: QueueSpec) => Boolean(this.queues.get(leaf.path)?.apps.length);
    const { propagatesMinimums = false, exceedsMaxima = false } = rules;
    const activeOnly = this.stale === "activity";
    const options = { label: this.label, isActive, propagatesMinimums, exceedsMaxima, activeOnly };
    for (const queue of this.#sharing.splice(0)) [queue.guarantee, queue.min] = [NOTHING, queue.spec.min];
    for (const [path, { guarantee, min, max }] of queueShares(scheduler, this.total, options)) {
      const queue = this.queues.get(path);
      if (!queue) continue;
      this.#sharing.push(queue);
      queue.guarantee = guarantee;
      queue.min = min;
      queue.max = this.bound(max);
    }
    this.stale = undefined;
    this.sharesVersion++;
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
