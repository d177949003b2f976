import {
  app,
  capacityKeys,
  mix,
  preemption,
  queues,
  ROOMY_AM_LIMIT,
  TUNED,
  tasks,
  type Workload,
} from "./parts.ts";

const halves = { ...queues({ a: 50, b: 50 }), ...ROOMY_AM_LIMIT };
const thirds = { ...queues({ a: 20, b: 30, c: 50 }), ...ROOMY_AM_LIMIT };

const reclaim = {
  nodes: "20x10GB",
  apps: [app("holder", "a", 0, [tasks(220, 1, 75)]), app("late", "b", 20, [tasks(120, 1, 25)])],
  until: "4m",
};

const mixed = {
  nodes: "16x16GB",
  apps: mix({
    seed: 1,
    count: 12,
    queues: ["a", "b", "c"],
    overSeconds: 45,
    sizesGb: [1, 2, 4, 8],
    appGb: 70,
    taskSeconds: 30,
  }),
  until: "5m",
};

const twoRacks = [
  { count: 6, memory: "8GB", rack: "r1" },
  { count: 6, memory: "8GB", rack: "r2" },
];

const largeAfterSmall = {
  nodes: "10x10GB",
  apps: [app("small", "a", 0, [tasks(79, 1, 100)]), app("large", "b", 15, [tasks(8, 6, 20)])],
  until: "4m",
};

const lockedOut = {
  nodes: "10x10GB",
  apps: [
    app("holder", "a", 0, [tasks(400, 1, 600)]),
    app("picky", "b", 15, [tasks(10, 1, 600, { prefer: ["n1"] })]),
  ],
  until: "150s",
};

export const CAPACITY: Record<string, Workload> = {
  "capacity-off": { about: "two queues, no preemption", keys: halves, ...reclaim },
  "capacity-default": {
    about: "the same, default preemption",
    keys: { ...halves, ...preemption() },
    ...reclaim,
  },
  "capacity-tuned": {
    about: "the same, tuned for speed",
    keys: { ...halves, ...preemption(TUNED) },
    ...reclaim,
  },
  "capacity-mixed-off": { about: "12 apps of 1 to 8 GB tasks, no preemption", keys: thirds, ...mixed },
  "capacity-mixed-tuned": { about: "the same, tuned", keys: { ...thirds, ...preemption(TUNED) }, ...mixed },
  "capacity-locality": {
    about: "preferred hosts and racks, and a required host",
    keys: halves,
    nodes: twoRacks,
    apps: [
      app("hosts", "a", 0, [
        tasks(60, 1, 12, { prefer: ["n1", "n2"] }),
        tasks(60, 1, 17, { prefer: ["n8"] }),
      ]),
      app("rack", "b", 5, [tasks(70, 2, 14, { prefer: ["/r2"] })]),
      app("pinned", "b", 10, [tasks(20, 1, 9, { require: ["n3"] })]),
    ],
    until: "4m",
  },
  "capacity-user-limits": {
    about: "four users under user-limit-factor 1 and a 25% minimum",
    keys: {
      ...halves,
      ...capacityKeys({
        "root.a.user-limit-factor": 1,
        "root.b.user-limit-factor": 1,
        "root.a.minimum-user-limit-percent": 25,
      }),
    },
    nodes: "10x10GB",
    apps: mix({
      seed: 2,
      count: 10,
      queues: ["a", "b"],
      overSeconds: 20,
      sizesGb: [1, 2],
      appGb: 45,
      taskSeconds: 14,
      users: 4,
    }),
    until: "4m",
  },
  "capacity-am-limit": {
    about: "20 small apps behind the default AM limit",
    keys: queues({ a: 50, b: 50 }),
    nodes: "5x8GB",
    apps: mix({
      seed: 3,
      count: 20,
      queues: ["a", "b"],
      overSeconds: 10,
      sizesGb: [1],
      appGb: 3,
      taskSeconds: 12,
    }),
    until: "4m",
  },
  "capacity-reserved": {
    about: "6 GB tasks on a fragmented cluster, with the reserved-container selector",
    keys: { ...halves, ...preemption({ ...TUNED, select_based_on_reserved_containers: true }) },
    ...largeAfterSmall,
  },
  "capacity-within-queue": {
    about: "intra-queue preemption for a higher priority",
    keys: {
      ...queues({ a: 100 }),
      "yarn.cluster.max-application-priority": 10,
      ...preemption({
        "intra-queue-preemption.enabled": true,
        "intra-queue-preemption.preemption-order-policy": "priority_first",
      }),
    },
    nodes: "10x10GB",
    apps: [
      app("low", "a", 0, [tasks(110, 1, 70)]),
      app("high", "a", 15, [tasks(60, 1, 20)], { priority: 5 }),
    ],
    until: "4m",
  },
  "capacity-lazy": {
    about: "two queues, tuned, with lazy preemption",
    keys: { ...halves, ...preemption(TUNED), ...capacityKeys({ "lazy-preemption-enabled": true }) },
    ...reclaim,
  },
  "capacity-corners": {
    about: "an ask for one rack only, and AMs under user-limit-factor -1",
    keys: { ...queues({ a: 25, b: 75 }), ...capacityKeys({ "root.a.user-limit-factor": -1 }) },
    nodes: twoRacks,
    apps: [
      app("rack", "b", 0, [tasks(4, 1, 10, { require: ["/r2"] })]),
      app("small", "a", 1, [tasks(2, 1, 20)], { count: 9, every: "1s" }),
    ],
    until: "80s",
  },
  "capacity-labels": {
    about: "two queues that compete for labelled nodes and for the rest, tuned",
    keys: {
      ...halves,
      ...preemption(TUNED),
      "yarn.node-labels.enabled": true,
      ...capacityKeys({
        "root.accessible-node-labels.gpu.capacity": 100,
        "root.a.accessible-node-labels": "gpu",
        "root.a.accessible-node-labels.gpu.capacity": 25,
        "root.b.accessible-node-labels": "gpu",
        "root.b.accessible-node-labels.gpu.capacity": 75,
      }),
    },
    nodes: [
      { count: 8, memory: "8GB" },
      { count: 5, memory: "16GB", label: "gpu" },
    ],
    apps: [
      app("train", "a", 0, [tasks(50, 2, 50)], { label: "gpu" }),
      app("plain", "b", 2, [tasks(70, 1, 45)]),
      app("serve", "b", 12, [tasks(40, 2, 20)], { label: "gpu" }),
      app("late", "a", 14, [tasks(20, 1, 20)]),
    ],
    until: "4m",
  },
  "capacity-priority": {
    about: "6 GB tasks in a queue of higher priority, with the queue-priority selector",
    keys: {
      ...queues({ a: 85, b: 15 }),
      ...ROOMY_AM_LIMIT,
      ...preemption(TUNED),
      ...capacityKeys({
        "root.ordering-policy": "priority-utilization",
        "root.b.priority": 2,
        "ordering-policy.priority-utilization.underutilized-preemption.enabled": true,
        "ordering-policy.priority-utilization.underutilized-preemption.reserved-container-delay-ms": 2000,
      }),
    },
    nodes: "10x10GB",
    apps: [app("small", "a", 0, [tasks(79, 1, 70)]), app("large", "b", 15, [tasks(2, 6, 20)])],
    until: "4m",
  },
  "capacity-balance": {
    about: "two queues that both borrow from an idle third, with the balance selector",
    keys: {
      ...queues({ a: 20, b: 20, c: 60 }),
      ...ROOMY_AM_LIMIT,
      ...preemption({
        ...TUNED,
        "preemption-to-balance-queue-after-satisfied.enabled": true,
        "preemption-to-balance-queue-after-satisfied.max-wait-before-kill": 4000,
      }),
    },
    nodes: "10x10GB",
    apps: [app("holder", "a", 0, [tasks(99, 1, 85)]), app("late", "b", 14, [tasks(90, 1, 40)])],
    until: "4m",
  },
  "yarn-4059": {
    about: "a starved queue waits for locality",
    keys: { ...halves, ...preemption(TUNED) },
    ...lockedOut,
  },
  "yarn-5731": {
    about: "a reservation blocks the only room for an AM",
    keys: { ...halves, ...preemption(), "yarn.scheduler.minimum-allocation-mb": 1536 },
    nodes: "4x10GB",
    apps: [
      app("holder", "a", 0, [tasks(20, 4.5, 600)], { am: { memory: 1536 } }),
      app("starved", "b", 15, [tasks(4, 4.5, 10)], { am: { memory: 1536 } }),
    ],
    until: "2m",
  },
};
