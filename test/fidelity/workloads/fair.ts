import { app, fairKeys, mix, tasks, type Workload } from "./parts.ts";

const on = fairKeys({ preemption: true });

export function starvedAfter(seconds: number, threshold: number): string {
  return `<defaultFairSharePreemptionTimeout>${seconds}</defaultFairSharePreemptionTimeout>
    <defaultFairSharePreemptionThreshold>${threshold}</defaultFairSharePreemptionThreshold>`;
}

const two = `<queue name="a"/><queue name="b"/>`;

const reclaim = {
  nodes: "20x10GB",
  apps: [app("holder", "a", 0, [tasks(220, 1, 75)]), app("late", "b", 20, [tasks(120, 1, 25)])],
  until: "4m",
};

export const FAIR: Record<string, Workload> = {
  "fair-off": { about: "two queues, no preemption", keys: {}, allocations: two, ...reclaim },
  "fair-default": {
    about: "the same, a 5 s timeout and the default threshold",
    keys: on,
    allocations: two + starvedAfter(5, 0.5),
    ...reclaim,
  },
  "fair-tuned": {
    about: "the same, threshold 1, a 3 s wait and assignmultiple",
    keys: {
      ...on,
      ...fairKeys({
        assignmultiple: true,
        waitTimeBeforeKill: 3000,
        waitTimeBeforeNextStarvationCheck: 1000,
      }),
    },
    allocations: two + starvedAfter(1, 1),
    ...reclaim,
  },
  "fair-mixed-drf": {
    about: "12 apps of 1 to 8 GB and 1 to 4 vcores, weights and drf",
    keys: on,
    allocations: `<defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
      <queue name="a"/><queue name="b"><weight>2</weight></queue><queue name="c"><weight>3</weight></queue>
      ${starvedAfter(3, 0.8)}`,
    nodes: "16x16GB/12",
    apps: mix({
      seed: 4,
      count: 12,
      queues: ["a", "b", "c"],
      overSeconds: 45,
      sizesGb: [1, 2, 4, 8],
      vcores: [1, 1, 2, 4],
      appGb: 55,
      taskSeconds: 28,
    }),
    until: "5m",
  },
  "fair-limits": {
    about: "maxRunningApps, maxAMShare, maxResources and locality thresholds",
    keys: fairKeys({ "locality.threshold.node": 0.5, "locality.threshold.rack": 0.5 }),
    allocations: `<queue name="a"><maxRunningApps>2</maxRunningApps><maxResources>20480mb,20vcores</maxResources></queue>
      <queue name="b"><maxAMShare>0.1</maxAMShare></queue>`,
    nodes: "8x8GB",
    apps: [
      ...mix({
        seed: 5,
        count: 14,
        queues: ["a", "b"],
        overSeconds: 14,
        sizesGb: [1, 2],
        appGb: 12,
        taskSeconds: 12,
      }),
      app("local", "b", 0, [tasks(50, 1, 15, { prefer: ["n1"] })]),
    ],
    until: "4m",
  },
  "yarn-2151": {
    about: "a minimum share two levels down",
    keys: on,
    allocations: `<queueMaxAMShareDefault>-1</queueMaxAMShareDefault>
      <defaultMinSharePreemptionTimeout>5</defaultMinSharePreemptionTimeout>
      <queue name="queue1"><maxResources>10240mb,10vcores</maxResources>
        <queue name="big"/>
        <queue name="sub1"><queue name="sub11"><minResources>6192mb,6vcores</minResources></queue></queue>
        <queue name="sub2"/>
      </queue>`,
    nodes: "2x10GB",
    apps: [
      app("big", "root.queue1.big", 0, [tasks(3, 1, 120), tasks(6, 1, 40)]),
      app("app1", "root.queue1.sub1.sub11", 10, [tasks(8, 1, 20)]),
      app("app2", "root.queue1.sub2", 11, [tasks(4, 1, 20)]),
    ],
    until: "4m",
  },
  "mapreduce-2205": {
    about: "preemption for an app that maxAMShare blocks",
    keys: on,
    allocations: `<queue name="a"/><queue name="b"><maxAMShare>0.01</maxAMShare></queue>${starvedAfter(1, 1)}`,
    nodes: "4x8GB",
    apps: [app("holder", "a", 0, [tasks(100, 1, 600)]), app("blocked", "b", 15, [tasks(8, 1, 10)])],
    until: "140s",
  },
};
