/** What each queue is entitled to, for the RM and, on its own accounts, the checker. */
import { ownValue } from "../own-value.ts";
import { DEFAULT_PARTITION, larger, NOTHING, type Resource } from "../protocol/resource.ts";
import { fairShares } from "./fair-shares.ts";
import type { QueueSpec, SchedulerSettings } from "./model.ts";

/** Not rounded: 1% of 48 vcores is 0.48, not nothing. */
export interface Share {
  readonly guarantee: Resource;
  readonly min: Resource;
  readonly max: Resource;
}

/** Where the policies differ. Both are off unless given. */
export interface ShareRules {
  /** Whether a fair parent's minimum is raised to the sum of its active children's (YARN-2151). */
  readonly propagatesMinimums?: boolean;
  /** Whether a guarantee may stand above its queue's maximum, although the queue can never have that much. */
  readonly exceedsMaxima?: boolean;
}

export interface ShareOptions extends ShareRules {
  readonly label?: string;
  /** Fair scheduler: which leaves have a runnable app. With every leaf active, the shares are the steady ones. */
  readonly isActive?: (leaf: QueueSpec) => boolean;
  /** Fair scheduler: leaves out the inactive queues, which have no guarantee, and whose bounds are their own. */
  readonly activeOnly?: boolean;
}

type Dimension = keyof Resource;

const byDimension = (amount: (dimension: Dimension) => number): Resource => ({
  memory: amount("memory"),
  vcores: amount("vcores"),
});

/** Hadoop cuts a guarantee down to its queue's maximum, except in the capacity scheduler's legacy mode. */
export const hadoopExceedsMaxima = ({ type, capacity }: SchedulerSettings) =>
  type === "capacity" && capacity.legacyQueueMode;

/** Every queue's share of one partition, by path. */
export function queueShares(
  { type, root }: Pick<SchedulerSettings, "type" | "root">,
  total: Resource,
  options: ShareOptions = {},
): Map<string, Share> {
  const label = options.label ?? DEFAULT_PARTITION;
  const demands = type === "fair" ? activeMinimums(root, options) : undefined;
  const shares = new Map<string, Share>();

  const maxOf = (queue: QueueSpec, parentMax: Resource) =>
    byDimension((dimension) => {
      const quota = ownValue(queue.max, label)?.[dimension];
      const whole = (type === "fair" ? total : parentMax)[dimension];
      const own = !quota ? Infinity : quota.unit === "percent" ? (whole * quota.value) / 100 : quota.value;
      return Math.min(Math.max(own, queue.min[dimension]), parentMax[dimension]);
    });

  const descend = (queue: QueueSpec, share: Share) => {
    shares.set(queue.path, share);
    if (queue.leaf) return;
    const included =
      demands && options.activeOnly ? queue.children.filter((child) => demands.has(child)) : queue.children;
    const children = included.map((child) => ({
      child,
      min: demands?.get(child) ?? child.min,
      max: maxOf(child, share.max),
    }));
    const divide = (dimension: Dimension) =>
      demands
        ? fairShares(
            share.guarantee[dimension],
            children.map(({ child, min, max }) => ({
              weight: child.weight,
              min: min[dimension],
              max: demands.has(child) ? max[dimension] : 0,
            })),
          )
        : capacityShares(share.guarantee[dimension], included, label, dimension);
    const [memory, vcores] = [divide("memory"), divide("vcores")];
    children.forEach(({ child, min, max }, index) => {
      const due = { memory: memory[index] ?? 0, vcores: vcores[index] ?? 0 };
      const guarantee = options.exceedsMaxima ? due : byDimension((of) => Math.min(due[of], max[of]));
      descend(child, { guarantee, min, max });
    });
  };

  const max = maxOf(root, total);
  descend(root, { guarantee: max, min: NOTHING, max });
  return shares;
}

/** Absolute amounts come first and shrink together, then percents of what is left, then weights. */
function capacityShares(total: number, queues: readonly QueueSpec[], label: string, dimension: Dimension) {
  const quotas = queues.map((queue) => ownValue(queue.capacity, label)?.[dimension]);
  const sumOf = (unit: string) =>
    quotas.reduce((sum, quota) => sum + (quota?.unit === unit ? quota.value : 0), 0);
  const [absolute, percent, weight] = [sumOf("absolute"), sumOf("percent"), sumOf("weight")];
  const afterAbsolute = Math.max(0, total - absolute);
  const afterPercent = afterAbsolute * Math.max(0, 1 - percent / 100);
  return quotas.map((quota) => {
    if (!quota?.value) return 0;
    if (quota.unit === "absolute") return quota.value * Math.min(1, total / absolute);
    if (quota.unit === "percent") return (afterAbsolute * quota.value) / 100;
    return (afterPercent * quota.value) / weight;
  });
}

/** The minimum of each active queue. An inactive one has no entry. */
function activeMinimums(root: QueueSpec, { isActive, propagatesMinimums }: ShareOptions) {
  const minimums = new Map<QueueSpec, Resource>();
  const visit = (queue: QueueSpec): Resource | undefined => {
    let below: Resource | undefined;
    for (const child of queue.children) {
      const min = visit(child);
      if (min)
        below = { memory: (below?.memory ?? 0) + min.memory, vcores: (below?.vcores ?? 0) + min.vcores };
    }
    if (isActive && (queue.leaf ? !isActive(queue) : !below)) return undefined;
    const min = propagatesMinimums && below ? larger(queue.min, below) : queue.min;
    minimums.set(queue, min);
    return min;
  };
  visit(root);
  return minimums;
}

/** Adds a leaf made from the parent's template to the parent, which the caller must own. */
export function createLeaf(parent: QueueSpec, template: QueueSpec, name: string): QueueSpec {
  const leaf = { ...template, name, path: `${parent.path}.${name}`, leaf: true, children: [] };
  parent.children.push(leaf);
  return leaf;
}
