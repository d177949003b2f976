/** The policy and the model for logs were not fitted to these. The model for dumps was. */
import { starvedAfter } from "./fair.ts";
import {
  app,
  capacityKeys,
  fairKeys,
  mix,
  preemption,
  queues,
  ROOMY_AM_LIMIT,
  tasks,
  uneven,
  type Workload,
} from "./parts.ts";

export const UNSEEN: Record<string, Workload> = {
  "unseen-stages": {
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
  "unseen-fair": {
    about: "fair with weights, 14 apps of 1 to 3 GB, a 7 s wait",
    keys: fairKeys({ preemption: true, waitTimeBeforeKill: 7000 }),
    allocations: `<queue name="a"/><queue name="b"><weight>2.5</weight></queue>${starvedAfter(6, 0.6)}`,
    nodes: "15x12GB",
    apps: mix({
      seed: 21,
      count: 14,
      queues: ["a", "b"],
      overSeconds: 56,
      sizesGb: [1, 2, 3],
      appGb: 50,
      taskSeconds: 24,
      users: 2,
    }),
    until: "4m",
  },
  "unseen-locality": {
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
  "unseen-reclaim": {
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
};
