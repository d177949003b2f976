import { expect, test } from "vitest";
import { planner } from "../../../services/chaos/plan.ts";
import { SimulatedCluster } from "../../../services/cluster/simulated-cluster.ts";
import { loadPolicy } from "../../../services/rm/policies/load.ts";
import { queueShares } from "../../../shared/scenario/guarantees.ts";

/** What the ledger keeps up to date as it goes, and the same worked out from nothing. */
function keptAndFresh({ scheduler, partitions }, { propagatesMinimums, exceedsMaxima }) {
  const [kept, fresh] = [[], []];
  for (const { queues, total, label } of partitions.values()) {
    const isActive = ({ path }) => queues.get(path).apps.length > 0;
    const shares = queueShares(scheduler, total, { label, isActive, propagatesMinimums, exceedsMaxima });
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

test("at every round, shares and active users are what they would be if worked out afresh", async () => {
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
