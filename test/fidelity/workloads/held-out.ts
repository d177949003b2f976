/** The policy was not fitted to these. */
import { starvedAfter } from "./fair.ts";
import { capacityKeys, fairKeys, mix, preemption, queues, ROOMY_AM_LIMIT, type Workload } from "./parts.ts";

export const HELD_OUT: Record<string, Workload> = {
  "held-out-nested": {
    about: "nested queues, a maximum, dominant resources, an 8 s wait",
    keys: {
      ...queues({ batch: 40, serve: 60 }),
      ...queues({ x: 30, y: 70 }, "root.serve"),
      ...ROOMY_AM_LIMIT,
      ...capacityKeys({
        "resource-calculator": "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
        "root.serve.x.maximum-capacity": 50,
      }),
      ...preemption({
        max_wait_before_kill: 8000,
        natural_termination_factor: 0.5,
        total_preemption_per_round: 0.3,
      }),
    },
    nodes: "18x12GB/10",
    apps: mix({
      seed: 11,
      count: 9,
      queues: ["batch", "x", "y"],
      overSeconds: 36,
      sizesGb: [1, 2, 3],
      vcores: [1, 2],
      appGb: 75,
      taskSeconds: 26,
    }),
    until: "4m",
  },
  "held-out-users": {
    about: "fair app order, three users, a 1 s interval and a 5 s wait",
    keys: {
      ...queues({ a: 35, b: 65 }),
      ...ROOMY_AM_LIMIT,
      ...capacityKeys({ "root.a.ordering-policy": "fair", "root.b.minimum-user-limit-percent": 34 }),
      ...preemption({ monitoring_interval: 1000, max_wait_before_kill: 5000, natural_termination_factor: 1 }),
    },
    nodes: "24x8GB",
    apps: mix({
      seed: 12,
      count: 8,
      queues: ["a", "b"],
      overSeconds: 32,
      sizesGb: [1, 2],
      appGb: 85,
      taskSeconds: 28,
      users: 3,
    }),
    until: "4m",
  },
  "held-out-fair": {
    about: "fair with a minimum, a fifo leaf, both timeouts and a 5 s wait",
    keys: fairKeys({ preemption: true, assignmultiple: true, waitTimeBeforeKill: 5000 }),
    allocations: `<queue name="a"/>
      <queue name="b"><schedulingPolicy>fifo</schedulingPolicy></queue>
      <queue name="c"><minResources>81920mb,40vcores</minResources><minSharePreemptionTimeout>2</minSharePreemptionTimeout></queue>
      ${starvedAfter(4, 0.7)}`,
    nodes: "20x10GB",
    apps: mix({
      seed: 13,
      count: 9,
      queues: ["a", "b", "c"],
      overSeconds: 36,
      sizesGb: [1, 2],
      appGb: 80,
      taskSeconds: 28,
    }),
    until: "4m",
  },
};
