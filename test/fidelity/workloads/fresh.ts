/** Neither the policy nor the readers were fitted to these. */
import { starvedAfter } from "./fair.ts";
import {
  app,
  fairKeys,
  mix,
  preemption,
  queues,
  ROOMY_AM_LIMIT,
  TUNED,
  uneven,
  type Workload,
} from "./parts.ts";

export const FRESH: Record<string, Workload> = {
  "fresh-capacity": {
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
  "fresh-fair": {
    about: "fair with three queues, nine two-stage apps with uneven tasks, a 6 s wait",
    keys: fairKeys({ preemption: true, assignmultiple: true, waitTimeBeforeKill: 6000 }),
    allocations: `<queue name="a"/><queue name="b"/><queue name="c"><weight>2</weight></queue>${starvedAfter(3, 0.75)}`,
    nodes: "18x8GB",
    apps: [..."aabacbcac"].map((queue, index) =>
      app(`job${index + 1}`, queue, index * 4.7, [
        ...uneven(index % 2 ? 24 : 63, index % 2 ? 2 : 1, 26 - index, { name: "map" }),
        ...uneven(6, 2, 9 + index, { after: "map", priority: 1 }),
      ]),
    ),
    until: "4m",
  },
  "fresh-backlog": {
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
};
