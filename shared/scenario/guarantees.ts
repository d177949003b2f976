/** What each queue is entitled to, for the RM and, on its own accounts, the checker. */
import { DEFAULT_PARTITION, NOTHING, type Resource } from "../protocol/resource.ts";
import { fairShares } from "./fair-shares.ts";
import type { QueueSpec, SchedulerSettings } from "./model.ts";

/** Not rounded: 1% of 48 vcores is 0.48, not nothing. */
export interface Share {
  readonly guarantee: Resource;
  readonly min: Resource;
  readonly max: Resource;
}

export interface ShareOptions {
  readonly label?: string;
  /** Fair scheduler: which leaves have a runnable app. With every leaf active, the shares are the steady ones. */
  readonly isActive?: (leaf: QueueSpec) => boolean;
  /** Fair scheduler: raises each parent's minimum to the sum of its active children's (YARN-2151). */
  readonly propagateMinimums?: boolean;
}

type Dimension = keyof Resource;

const byDimension = (amount: (dimension: Dimension) => number): Resource => ({
  memory: amount("memory"),
  vcores: amount("vcores"),
});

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
      const quota = queue.max[label]?.[dimension];
      const whole = (type === "fair" ? total : parentMax)[dimension];
      const own = !quota ? Infinity : quota.unit === "percent" ? (whole * quota.value) / 100 : quota.value;
      return Math.min(Math.max(own, queue.min[dimension]), parentMax[dimension]);
    });

  const descend = (queue: QueueSpec, share: Share) => {
    shares.set(queue.path, share);
    const children = queue.children.map((child) => ({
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
        : capacityShares(share.guarantee[dimension], queue.children, label, dimension);
    const divided = { memory: divide("memory"), vcores: divide("vcores") };
    children.forEach(({ child, min, max }, index) => {
      const guarantee = byDimension((dimension) => Math.min(divided[dimension][index] ?? 0, max[dimension]));
      descend(child, { guarantee, min, max });
    });
  };

  const max = maxOf(root, total);
  descend(root, { guarantee: max, min: NOTHING, max });
  return shares;
}

/** Absolute amounts come first and shrink together, then percents of what is left, then weights. */
function capacityShares(total: number, queues: readonly QueueSpec[], label: string, dimension: Dimension) {
  const quotas = queues.map((queue) => queue.capacity[label]?.[dimension]);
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
function activeMinimums(root: QueueSpec, { isActive, propagateMinimums }: ShareOptions) {
  const minimums = new Map<QueueSpec, Resource>();
  const visit = (queue: QueueSpec): Resource | undefined => {
    const below = queue.children.flatMap((child) => visit(child) ?? []);
    if (isActive && (queue.leaf ? !isActive(queue) : below.length === 0)) return undefined;
    const min = byDimension((dimension) =>
      Math.max(
        queue.min[dimension],
        propagateMinimums ? below.reduce((sum, one) => sum + one[dimension], 0) : 0,
      ),
    );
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
