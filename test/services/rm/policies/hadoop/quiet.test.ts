import fc from "fast-check";
import { expect, test } from "vitest";
import { SimulatedCluster } from "../../../../../services/cluster/simulated-cluster.ts";
import { hadoopPolicy } from "../../../../../services/rm/policies/hadoop/index.ts";
import { parseScenario } from "../../../../../shared/scenario/load.ts";

const seconds = (max) => fc.integer({ min: 1, max }).map((count) => `${count}s`);

const group = fc.record(
  {
    count: fc.integer({ min: 1, max: 12 }),
    memory: fc.constantFrom("1GB", "2GB", "5GB"),
    vcores: fc.integer({ min: 1, max: 2 }),
    duration: seconds(60),
    prefer: fc.constantFrom(["n1"], ["/r2"]),
  },
  { requiredKeys: ["count", "memory", "vcores", "duration"] },
);

const app = fc.record({
  queue: fc.constantFrom("a", "b", "c"),
  user: fc.constantFrom("u", "v"),
  at: seconds(30),
  tasks: fc.array(group, { minLength: 1, maxLength: 2 }),
});

const capacity = fc.record({
  type: fc.constant("capacity"),
  queues: fc.constant({
    a: { capacity: 20, userLimitFactor: 2, order: "fair" },
    b: { capacity: 30, maxCapacity: 60 },
    c: { capacity: 50 },
  }),
  capacity: fc.record({ continueLooking: fc.boolean() }),
});

const fair = fc.record({
  type: fc.constant("fair"),
  queues: fc.constant({
    a: { timeouts: "2s" },
    b: { max: "12GB", sizeBasedWeight: true },
    c: { min: "16GB", timeouts: "1s", maxAmShare: 0.2 },
  }),
  fair: fc.constantFrom(
    {},
    { nodeLocalityThreshold: 0.5, rackLocalityThreshold: 1 },
    { assignMultiple: true },
  ),
});

const scenarios = fc.record({
  policy: fc.constant("hadoop"),
  until: fc.constant("2m"),
  cluster: fc.constantFrom("8GB", "6GB", "16GB").map((memory) => ({
    nodes: [
      { count: 2, memory: "8GB", rack: "r1" },
      { count: 2, memory, rack: "r2" },
    ],
  })),
  scheduler: fc.oneof(capacity, fair),
  preemption: fc.record({
    grace: seconds(5),
    penalty: fc.constantFrom("off", "4s"),
    hadoop: fc.record({ totalPerRound: fc.constant(1), lazy: fc.boolean(), selectReserved: fc.boolean() }),
  }),
  apps: fc.array(app, { minLength: 2, maxLength: 6 }),
});

function eventsUnder(policy, scenario) {
  const events = [];
  const cluster = new SimulatedCluster(parseScenario(scenario), policy, (event) => events.push(event), {});
  while (cluster.advance(1000));
  return events;
}

/** Its settings look new at every reading, so the policy sorts its queues and apps afresh each time. */
function everChanging(cluster) {
  const get = (_, name) => {
    const value = cluster[name];
    if (name === "scheduler") return { ...value };
    return typeof value === "function" ? value.bind(cluster) : value;
  };
  return new Proxy({}, { get });
}

const plain = (cluster) => Object.assign(hadoopPolicy(everChanging(cluster)), { quiet: () => false });

test("neither calling a node quiet nor keeping an order between heartbeats changes anything", () => {
  fc.assert(
    fc.property(scenarios, (scenario) => {
      expect(JSON.stringify(eventsUnder(hadoopPolicy, scenario))).toBe(
        JSON.stringify(eventsUnder(plain, scenario)),
      );
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("an ask that has earned another reservation wakes nodes of every size", () => {
  const scenario = {
    policy: "hadoop",
    cluster: { nodes: ["4x8GB", "2x4GB", "1x8GB", "2x4GB"] },
    apps: { tasks: { count: 15, memory: "3GB", duration: "25s" } },
  };
  expect(eventsUnder(hadoopPolicy, scenario)).toEqual(eventsUnder(plain, scenario));
});
