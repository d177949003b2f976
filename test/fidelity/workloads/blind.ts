/** Written after the last change to the policy, the AM, the readers and the method, and before either side ran them. */
import { starvedAfter } from "./fair.ts";
import {
  app,
  capacityKeys,
  fairKeys,
  mix,
  preemption,
  queues,
  ROOMY_AM_LIMIT,
  TUNED,
  uneven,
  type Workload,
} from "./parts.ts";

export const BLIND: Record<string, Workload> = {
  "blind-capacity": {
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
  "blind-fair": {
    about: "fair with weights of 1 to 3, ten apps of 1 or 2 GB, a 4 s timeout and a 5 s wait",
    keys: fairKeys({ preemption: true, assignmultiple: true, waitTimeBeforeKill: 5000 }),
    allocations: `<queue name="a"/><queue name="b"><weight>2</weight></queue><queue name="c"><weight>3</weight></queue>${starvedAfter(4, 0.6)}`,
    nodes: "20x10GB",
    apps: mix({
      seed: 42,
      count: 10,
      queues: ["a", "b", "c"],
      overSeconds: 38,
      sizesGb: [1, 2],
      appGb: 70,
      taskSeconds: 23,
    }),
    until: "4m",
  },
  "blind-users": {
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
