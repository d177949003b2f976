import { expect, test } from "vitest";
import { planner } from "../../../services/chaos/plan.ts";
import { SimulatedCluster } from "../../../services/cluster/simulated-cluster.ts";
import { loadPolicy } from "../../../services/rm/policies/load.ts";
import { queueShares } from "../../../shared/scenario/guarantees.ts";

/** What the ledger keeps up to date as it goes, and the same worked out from nothing. */
function keptAndFresh({ scheduler, partitions }, { propagatesMinimums, exceedsMaxima }) {
  const [kept, fresh] = [[], []];
  for (const { queues, total, label, nodes, racks, askSizes } of partitions.values()) {
    const isActive = ({ path }) => queues.get(path).apps.length > 0;
    const shares = queueShares(scheduler, total, { label, isActive, propagatesMinimums, exceedsMaxima });
    const asks = [...queues.values()].flatMap(({ askers }) => askers.flatMap((account) => account.asks));
    const leastMb = Math.min(...asks.map(({ size }) => size.memory), 2 ** 30);
    const mayFit = (memory) => askSizes.mayFit({ memory, vcores: Infinity });
    kept.push([askSizes.count, mayFit(leastMb), mayFit(leastMb - 1)]);
    fresh.push([asks.length, asks.length > 0, false]);
    for (const { askers, leastAsk } of queues.values()) {
      kept.push(leastAsk.memory);
      fresh.push(Math.min(...askers.flatMap((account) => account.asks.map(({ size }) => size.memory))));
    }
    kept.push([...racks].flatMap(([rack, inRack]) => [...inRack].map(({ id }) => rack + id)).sort());
    fresh.push([...nodes].map(({ rack, id }) => rack + id).sort());
    const waits = asks.flatMap(({ holds }) => holds.filter(({ kind }) => kind === "wait"));
    kept.push(waits.filter(({ ask, node }) => node.freeMemory < ask.leastWaitedMb).length);
    fresh.push(0);
    for (const { path, guarantee, min, max, users, activeUsers } of queues.values()) {
      const active = [...users.values()].filter(({ pending }) => pending.count > 0);
      const sum = (key) => active.reduce((sofar, { used, held }) => sofar + used[key] + held[key], 0);
      const share = shares.get(path);
      kept.push([guarantee, min, max.memory, activeUsers.count, activeUsers.memory, activeUsers.vcores]);
      fresh.push([share.guarantee, share.min, share.max.memory, active.length, sum("memory"), sum("vcores")]);
    }
  }
  return [kept, fresh].map((each) => JSON.stringify(each));
}

test("at every round, what the ledger keeps is what it would be if worked out afresh", async () => {
  const plan = await planner({});
  const schedulers = new Set();
  for (let seed = 1; seed <= 40; seed++) {
    const scenario = await plan(seed);
    const factory = await loadPolicy(scenario.policy);
    const audited = (cluster) => {
      const policy = factory(cluster);
      const round = policy.round.bind(policy);
      policy.round = () => {
        const [kept, fresh] = keptAndFresh(cluster, policy);
        if (kept !== fresh) expect(kept, `seed ${seed}`).toBe(fresh);
        schedulers.add(cluster.scheduler.type);
        round();
      };
      return policy;
    };
    const cluster = new SimulatedCluster(scenario, audited, () => {}, {});
    while (cluster.advance(1000));
  }
  expect(schedulers).toEqual(new Set(["capacity", "fair"]));
});
