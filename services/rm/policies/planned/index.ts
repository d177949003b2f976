/** `planned`: one piece of logic decides both who gets room and who loses it. See docs/planned.md. */

import { DEFAULT_PARTITION } from "../../../../shared/protocol/resource.ts";
import { amLimitOn } from "../../limits.ts";
import { type Cluster, isPolicyNotice, type Node, type Partition, type Policy } from "../../policy.ts";
import { Pass } from "./allocator.ts";
import { claimantOf } from "./claimant.ts";
import { Claims } from "./claims.ts";
import { Order } from "./order.ts";
import { isClaim } from "./room.ts";
import { Round } from "./round.ts";
import { borrowerMayFit, waitsCanRest } from "./waits.ts";

export function plannedPolicy(cluster: Cluster): Policy {
  const claims = new Claims(cluster);
  const order = new Order(cluster);
  /** The version at which no ask of a partition passed its limits. */
  const blockedAt = new Map<Partition, number>();
  const borrowersFit = (node: Node) => borrowerMayFit(node, node.free, cluster);
  const rests = (node: Node) => waitsCanRest(node, node.free, cluster) && !node.holds.some(isClaim);

  return {
    propagatesMinimums: true,

    quiet(node) {
      const { partition } = node;
      if (
        partition.root.pending.count === 0 &&
        (partition.label === DEFAULT_PARTITION || !borrowersFit(node))
      )
        return true;
      const { version, scheduler } = cluster;
      if (node.holds.length > 0) return node.settledAt === version || rests(node);
      if (
        node.freeMemory < scheduler.minAllocation.memory ||
        node.freeVcores < scheduler.minAllocation.vcores
      )
        return true;
      if (node.settledAt === version || rests(node)) return true;
      return (blockedAt.get(partition) === version || !partition.root.reaches(node)) && !borrowersFit(node);
    },

    heartbeat(node) {
      const pass = new Pass(cluster, claims, order, node);
      const before = cluster.version;
      pass.run();
      if (!pass.unsettled) node.settledAt = cluster.version;
      const blocked = !pass.sawAsk && claims.claimants.size === 0;
      if (blocked) blockedAt.set(node.partition, before);
    },

    round() {
      claims.beforeRound();
      for (const partition of cluster.partitions.values()) {
        const { pending, held } = partition.root;
        if (cluster.preemption.enabled && pending.count > held.count)
          claims.carryOut(new Round(cluster, partition, claims, order).plan());
      }
      claims.afterRound();
    },

    /** If every leaf could borrow its share of the whole cluster for AMs, no room would be left for tasks. */
    amLimit(app, leaf, admitted) {
      const { partition, guarantee, spec } = leaf;
      const own = amLimitOn(app, leaf, admitted, cluster.scheduler);
      if (own || admitted.inLeaf === 0) return own;
      const size = partition.measure(app.amSize.memory, app.amSize.vcores);
      const limitMb = spec.maxAmShare * partition.measure(guarantee.memory, guarantee.vcores);
      const crowded =
        admitted.inLeaf + size > limitMb &&
        admitted.inPartition + size > spec.maxAmShare * partition.total.memory;
      return crowded && size > 0
        ? { reason: "am-limit", queue: leaf, limitMb, usedMb: admitted.inLeaf }
        : undefined;
    },

    accountChanged: (account) => order.accountChanged(account),
    askChanged: (ask) => claims.revise(ask),
    claimantOf: (container) => claimantOf(container, cluster),
    holdLost: ({ node }) => claims.review(node),

    ended(container, notice) {
      if (isPolicyNotice(notice)) claims.victimGone(container);
      claims.review(container.node);
    },
  };
}
