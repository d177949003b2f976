import { OnPreempt, type TaskGroup } from "../../../shared/protocol/work.ts";
import type { AppSpec, NodeSpec, QueueSpec, Scenario } from "../../../shared/scenario/model.ts";
import type { Dice } from "./dice.ts";

/** By when most of a random workload has run. */
export const RANDOM_WORKLOAD_MS = 50_000;

const GB = 1024;

/** A few apps that together want more than the cluster has. */
export function randomApps(dice: Dice, { scheduler, nodes }: Scenario): AppSpec[] {
  const leaves = openLeaves(scheduler.root);
  const clusterGb = nodes.reduce((sum, node) => sum + node.memory, 0) / GB;
  const endless = dice.chance(0.2);
  let atMs = 0;
  return dice.several(1, 4, (index) => {
    if (index > 0) atMs += dice.between(0, 15) * 1000;
    return {
      name: `app${index + 1}`,
      queue: dice.pick(leaves),
      user: dice.pick(["alice", "bob"]),
      groups: [],
      atMs,
      priority: dice.maybe(0.1, 1),
      maxAttempts: undefined,
      keepContainers: dice.chance(0.4),
      label: undefined,
      am: {
        memory: GB,
        vcores: 1,
        unmanaged: dice.chance(0.2),
        onPreempt: dice.pick(OnPreempt.options),
        command: undefined,
      },
      tasks: dice.several(1, 2, (group) => randomGroup(dice, group, { nodes, clusterGb, endless })),
      recorded: undefined,
    };
  });
}

interface Setting {
  nodes: NodeSpec[];
  clusterGb: number;
  endless: boolean;
}

function randomGroup(dice: Dice, index: number, { nodes, clusterGb, endless }: Setting): TaskGroup {
  const gb = dice.pick([1, 1, 2, 3]);
  const node = dice.pick(nodes);
  return {
    name: `g${index + 1}`,
    count: dice.between(1, Math.ceil((0.8 * clusterGb) / gb)),
    memory: gb * GB,
    vcores: dice.pick([1, 1, 2]),
    durationMs: endless && dice.chance(0.7) ? null : dice.pick([300, 4000, 10_000, 20_000, 30_000]),
    priority: dice.maybe(0.2, index + 1),
    checkpoint: dice.maybe(0.7, { saveMs: dice.pick([0, 1000, 4000]), restoreMs: dice.pick([0, 1000]) }),
    prefer: dice.maybe(0.15, [dice.pick([node.name, node.rack])]),
    require: undefined,
    after: index > 0 && !endless ? dice.maybe(0.3, "g1") : undefined,
    atMs: dice.maybe(0.1, 5000),
    withdrawAtMs: dice.maybe(0.07, 12_000),
    ...dice.maybe(0.05, { prefer: undefined, require: [node.name] }),
  };
}

function openLeaves(queue: QueueSpec): string[] {
  if (queue.stopped) return [];
  return queue.leaf ? [queue.path] : queue.children.flatMap(openLeaves);
}
