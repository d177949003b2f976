/** Several apps and settings at once, under the fair scheduler. */
import { starvedAfter } from "./fair.ts";
import { app, fairKeys, mix, tasks, uneven, type Workload } from "./parts.ts";

/** So many apps that each one's share is about one task, which makes its AM the only thing that it can lose. */
const crowd = (count: number, tasksOfApp: number) => ({
  keys: fairKeys({ preemption: true, waitTimeBeforeKill: 2000 }),
  allocations: `<queue name="a"/><queue name="b"/>${starvedAfter(0, 1)}`,
  nodes: "6x16GB",
  apps: Array.from({ length: count }, (_, index) =>
    app(`job${index + 1}`, index % 2 ? "b" : "a", index / 4, [
      tasks(tasksOfApp, 2 + (index % 3), 9 + (index % 7)),
    ]),
  ),
  until: "8m",
});

export const BUSY_FAIR: Record<string, Workload> = {
  "fair-minimum": {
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
  "fair-weights": {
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
  "fair-stages": {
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
  "fair-three-weights": {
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
  "fair-crowd": {
    about: "24 apps whose shares are about one task, threshold 1, a 2 s wait",
    ...crowd(24, 8),
  },
  "fair-pile-up": { about: "the same with 72 apps, a third of which maxAMShare blocks", ...crowd(72, 3) },
};
