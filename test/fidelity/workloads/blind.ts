/** Written after the last change to the policy and the AM, and before either side ran them. */
import { starvedAfter } from "./fair.ts";
import {
  app,
  capacityKeys,
  fairKeys,
  preemption,
  queues,
  ROOMY_AM_LIMIT,
  uneven,
  type Workload,
} from "./parts.ts";

export const BLIND: Record<string, Workload> = {
  "blind-capped": {
    about: "a parent capped below its capacity, five apps with uneven tasks, a 2 s interval and an 8 s wait",
    keys: {
      ...queues({ prod: 40, lab: 60 }),
      ...queues({ train: 45, test: 55 }, "root.lab"),
      ...ROOMY_AM_LIMIT,
      ...capacityKeys({ "root.lab.maximum-capacity": 55 }),
      ...preemption({
        monitoring_interval: 2000,
        max_wait_before_kill: 8000,
        natural_termination_factor: 0.5,
        total_preemption_per_round: 0.25,
      }),
    },
    nodes: "15x16GB",
    apps: [
      app("sweep", "train", 0, uneven(78, 2, 62)),
      app("nightly", "prod", 3.4, uneven(150, 1, 58)),
      app("suite", "test", 17.3, uneven(66, 1, 24)),
      app("report", "prod", 31.6, uneven(18, 2, 16)),
      app("smoke", "test", 46.2, uneven(24, 2, 13)),
    ],
    until: "5m",
  },
  "blind-drf": {
    about: "drf in two levels with a minimum, six apps of 1 to 3 GB and 1 to 3 vcores, an 8 s wait",
    keys: fairKeys({ preemption: true, assignmultiple: true, waitTimeBeforeKill: 8000 }),
    allocations: `<defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
      <queue name="batch"/>
      <queue name="teams"><weight>2</weight><queue name="red"/><queue name="blue"/></queue>
      <queue name="ops"><minResources>30720mb,20vcores</minResources><minSharePreemptionTimeout>3</minSharePreemptionTimeout></queue>
      ${starvedAfter(5, 0.8)}`,
    nodes: "14x16GB/12",
    apps: [
      app("crawl", "batch", 0, uneven(126, 2, 56)),
      app("model", "red", 13.7, uneven(36, 2, 27, { vcores: 2 })),
      app("query", "blue", 22.1, uneven(54, 1, 19)),
      app("backup", "ops", 34.4, uneven(15, 3, 22, { vcores: 3 })),
      app("score", "red", 47.9, uneven(27, 3, 15)),
      app("audit", "blue", 58.3, uneven(21, 1, 12, { vcores: 2 })),
    ],
    until: "5m",
  },
  "blind-shares": {
    about:
      "fair with a cap, two long apps and six short two-stage ones, one container a heartbeat, a 4 s wait",
    keys: fairKeys({ preemption: true, waitTimeBeforeKill: 4000, waitTimeBeforeNextStarvationCheck: 6000 }),
    allocations: `<queue name="long"/>
      <queue name="short"><weight>1.5</weight></queue>
      <queue name="guest"><maxResources>36864mb,36vcores</maxResources></queue>
      ${starvedAfter(2, 0.9)}`,
    nodes: "22x8GB",
    apps: [
      app("long1", "long", 0, uneven(120, 1, 66)),
      app("long2", "long", 1.8, uneven(48, 2, 59)),
      ...Array.from({ length: 6 }, (_, index) =>
        app(`short${index + 1}`, index % 3 === 1 ? "guest" : "short", 14 + index * 8.3, [
          ...uneven(42 - 3 * index, 1, 14 + index, { name: "map" }),
          ...uneven(6, 2, 8, { after: "map", priority: 1 }),
        ]),
      ),
    ],
    until: "5m",
  },
};
