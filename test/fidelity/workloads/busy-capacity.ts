/** Several apps and settings at once, under the capacity scheduler. */
import {
  app,
  capacityKeys,
  mix,
  preemption,
  queues,
  ROOMY_AM_LIMIT,
  TUNED,
  tasks,
  uneven,
  type Workload,
} from "./parts.ts";

export const BUSY_CAPACITY: Record<string, Workload> = {
  "capacity-nested": {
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
  "capacity-fair-order": {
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
  "capacity-stages": {
    about: "eight three-stage apps with uneven tasks, a 6 s wait",
    keys: {
      ...queues({ etl: 45, adhoc: 25, ml: 30 }),
      ...ROOMY_AM_LIMIT,
      ...preemption({
        max_wait_before_kill: 6500,
        natural_termination_factor: 0.6,
        total_preemption_per_round: 0.4,
      }),
    },
    nodes: "14x12GB",
    apps: ["etl", "etl", "ml", "adhoc", "etl", "ml", "adhoc", "adhoc"].map((queue, index) =>
      app(`job${index + 1}`, queue, index * 5.3, [
        ...uneven(72 - 6 * index, 1, 17 + 3 * (index % 3), { name: "scan" }),
        ...uneven(9, 2, 13, { name: "join", after: "scan", priority: 1 }),
        tasks(2, 3, 7.4, { after: "join", priority: 2 }),
      ]),
    ),
    until: "4m",
  },
  "capacity-racks": {
    about: "preferred and required hosts on three racks, behind an AM limit",
    keys: { ...queues({ a: 60, b: 40 }), ...capacityKeys({ "maximum-am-resource-percent": 0.03 }) },
    nodes: ["r1", "r2", "r3"].map((rack) => ({ count: 4, memory: "8GB", rack })),
    apps: [
      app("near1", "a", 0, uneven(60, 1, 15, { prefer: ["n2", "n5", "n11"] })),
      app("any1", "b", 2, uneven(36, 2, 18)),
      app("near2", "a", 4, uneven(45, 1, 12, { prefer: ["n7"] })),
      app("pinned", "b", 7, uneven(30, 1, 11, { require: ["n4", "n9"] })),
      app("any2", "a", 9, uneven(48, 1, 16)),
      app("near3", "b", 12, uneven(24, 2, 10, { prefer: ["n1", "n12"] })),
    ],
    until: "4m",
  },
  "capacity-reclaim": {
    about: "one wide app of 2 GB tasks, and three that come later for their shares",
    keys: {
      ...queues({ batch: 30, web: 45, dev: 25 }),
      ...ROOMY_AM_LIMIT,
      ...preemption({
        max_wait_before_kill: 10_000,
        natural_termination_factor: 1,
        total_preemption_per_round: 0.2,
      }),
    },
    nodes: "16x12GB",
    apps: [
      app("wide", "batch", 0, uneven(120, 2, 47)),
      app("web1", "web", 16, uneven(60, 1, 21)),
      app("dev", "dev", 27, uneven(15, 3, 26)),
      app("web2", "web", 44, uneven(42, 1, 14)),
    ],
    until: "4m",
  },
  "capacity-three-queues": {
    about: "11 apps of 1 to 4 GB in three queues, tuned, a 4 s wait",
    keys: {
      ...queues({ x: 25, y: 35, z: 40 }),
      ...ROOMY_AM_LIMIT,
      ...preemption({ ...TUNED, max_wait_before_kill: 4000 }),
    },
    nodes: "12x16GB",
    apps: mix({
      seed: 31,
      count: 11,
      queues: ["x", "y", "z"],
      overSeconds: 40,
      sizesGb: [1, 2, 4],
      appGb: 58,
      taskSeconds: 22,
      users: 2,
    }),
    until: "4m",
  },
  "capacity-backlog": {
    about: "16 apps that queue for a small cluster, no preemption",
    keys: { ...queues({ a: 70, b: 30 }), ...ROOMY_AM_LIMIT },
    nodes: "10x12GB",
    apps: Array.from({ length: 16 }, (_, index) =>
      app(
        `job${index + 1}`,
        index % 3 === 2 ? "b" : "a",
        index * 3.1,
        uneven(9 + 6 * ((index * 5) % 7), 1 + (index % 4 === 1 ? 1 : 0), 12 + ((index * 7) % 13)),
      ),
    ),
    until: "4m",
  },
  "capacity-two-levels": {
    about: "ten apps of 2 to 4 GB in two levels of queues, half of the excess in a round, a 7 s wait",
    keys: {
      ...queues({ prod: 55, dev: 45 }),
      ...queues({ etl: 60, adhoc: 40 }, "root.dev"),
      ...ROOMY_AM_LIMIT,
      ...preemption({ ...TUNED, natural_termination_factor: 0.5, max_wait_before_kill: 7000 }),
    },
    nodes: "16x16GB",
    apps: mix({
      seed: 41,
      count: 10,
      queues: ["adhoc", "etl", "prod"],
      overSeconds: 34,
      sizesGb: [2, 3, 4],
      appGb: 84,
      taskSeconds: 24,
      users: 2,
    }),
    until: "4m",
  },
  "capacity-uneven-users": {
    about: "three users with uneven tasks under a 33% minimum, a queue at its maximum, default preemption",
    keys: {
      ...queues({ shared: 60, capped: 40 }),
      ...ROOMY_AM_LIMIT,
      ...capacityKeys({ "root.shared.minimum-user-limit-percent": 33, "root.capped.maximum-capacity": 50 }),
      ...preemption(),
    },
    nodes: "14x12GB",
    apps: Array.from({ length: 8 }, (_, index) =>
      app(
        `job${index + 1}`,
        index < 5 ? "shared" : "capped",
        index * 5.3,
        uneven(36 - 3 * index, 2, 31 - index),
        {
          user: `u${(index % 3) + 1}`,
        },
      ),
    ),
    until: "4m",
  },
};
