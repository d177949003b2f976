/** Workloads that each lean on one thing. Cluster and work grow together, so time should grow no faster than `scale`. */
import { range, scattered } from "./spread.ts";

const nodes = (count, gb = 32) => ({ nodes: `${count}x${gb}GB` });
const TWO_QUEUES = { queues: { a: {}, b: {} } };
const SAVING = { save: "2s", restore: "1s" };

/** One app fills the cluster, and another then takes back 2,000 containers for each step of scale. */
const takeover = (scale, onPreempt, more = {}) => ({
  cluster: nodes(150 * scale),
  scheduler: TWO_QUEUES,
  apps: [
    { queue: "a", am: { onPreempt }, tasks: { count: 6000 * scale, duration: "3m", checkpoint: SAVING } },
    { queue: "b", at: "50s", tasks: { count: 2000 * scale, duration: "40s" } },
  ],
  ...more,
});

const struck = (scale, ...faults) => ({
  cluster: nodes(200 * scale),
  apps: { count: 100 * scale, maxAttempts: 5, tasks: { count: 50, duration: "2m" } },
  faults,
});

export const ODD_WORKLOADS = {
  "One app saves thousands of tasks at once": (scale) => takeover(scale, "checkpoint"),
  "The same, and the RM fails over": (scale) =>
    takeover(scale, "checkpoint", {
      cluster: { ...nodes(150 * scale), rms: 2 },
      faults: { at: "52s", do: "kill", target: "rm" },
    }),
  "Preemption on 48 nodes, of 100 and then 1,000 containers": (scale) =>
    takeover(scale, "ignore", { cluster: nodes(48, 100 * scale) }),
  "Tasks end while thousands of larger claims stand": (scale) => ({
    cluster: nodes(200 * scale, 16),
    scheduler: TWO_QUEUES,
    apps: [
      {
        queue: "a",
        am: { onPreempt: "ignore" },
        tasks: range(60, (index) => ({ count: 100 * scale, duration: `${10 + index}s` })),
      },
      { queue: "b", at: "20s", tasks: { count: 800 * scale, memory: "2GB", duration: "30s" } },
    ],
  }),
  "A new attempt adopts thousands of tasks": (scale) => ({
    cluster: nodes(200 * scale),
    apps: {
      name: "a",
      keepContainers: true,
      tasks: { count: 6000 * scale, duration: "2m", checkpoint: SAVING },
    },
    faults: { at: "40s", do: "kill", target: "am:a" },
  }),
  "Every machine is killed": (scale) =>
    struck(scale, { at: "40s", do: "kill", target: "nm", restartAfter: "10s" }),
  "Every NM's daemon restarts": (scale) =>
    struck(scale, { at: "40s", do: "kill", target: "nm", daemonOnly: true, restartAfter: "10s" }),
  "Every node turns unhealthy": (scale) =>
    struck(scale, { at: "40s", do: "unhealthy", target: "nm", for: "10s" }),
  "Hundreds of partitions": (scale) =>
    struck(
      scale,
      ...range(60 * scale, (index) => ({
        at: scattered(index, 80, 20),
        do: "partition",
        target: `nm:n${index + 1}`,
        for: "10s",
      })),
    ),
  "A chain of stages": (scale) => ({
    cluster: nodes(20),
    apps: {
      tasks: range(500 * scale, (index) => ({
        name: `s${index}`,
        after: index > 0 ? `s${index - 1}` : undefined,
        count: 4,
        duration: "2s",
      })),
    },
  }),
  "Tasks that require hosts": (scale) => ({
    cluster: nodes(200 * scale, 16),
    scheduler: TWO_QUEUES,
    apps: range(20 * scale, (app) => ({
      queue: app % 2 ? "b" : "a",
      at: `${(app % 2) * 30}s`,
      tasks: range(40, (group) => ({
        count: 8,
        duration: "1m",
        require: `n${1 + ((app * 131 + group * 17) % (200 * scale))}`,
      })),
    })),
  }),
  "Tasks that require racks": (scale) => ({
    cluster: { nodes: range(20 * scale, (rack) => ({ count: 20, rack: `r${rack}`, memory: "16GB" })) },
    // With any delay, Hadoop's capacity scheduler never places them.
    scheduler: { ...TWO_QUEUES, capacity: { nodeLocalityDelay: 0 } },
    apps: range(40 * scale, (app) => ({
      queue: app % 2 ? "b" : "a",
      at: `${(app % 2) * 20}s`,
      tasks: range(4, (group) => ({
        count: 40,
        duration: "40s",
        require: `/r${(app * 7 + group * 3) % (10 * scale)}`,
      })),
    })),
  }),
  "Large tasks leave room on every node": (scale) => ({
    cluster: nodes(400 * scale, 16),
    scheduler: TWO_QUEUES,
    apps: range(80 * scale, (app) => ({
      queue: app % 2 ? "b" : "a",
      at: scattered(app, 50),
      tasks: { count: 30, memory: `${5 + (app % 3)}GB`, duration: `${30 + (app % 17)}s` },
    })),
  }),
  "Apps contend under a maximum, on an idle cluster": (scale) => ({
    cluster: nodes(400 * scale, 16),
    scheduler: { queues: { a: { max: "10%" }, b: {} } },
    preemption: { withinQueue: true },
    apps: range(40 * scale, (app) => ({
      queue: "a",
      at: scattered(app, 50),
      tasks: { count: 30, duration: `${30 + (app % 17)}s` },
    })),
  }),
  "Users and priorities within one leaf": (scale) => ({
    cluster: nodes(100 * scale),
    preemption: { withinQueue: true },
    apps: range(100 * scale, (index) => ({
      user: `u${index % (10 * scale)}`,
      priority: index % 5,
      at: scattered(index, 120),
      tasks: { count: 80, duration: "1m" },
    })),
  }),
  "Users wait at their limit, beside idle nodes": (scale) => ({
    cluster: nodes(200 * scale, 16),
    scheduler: { queues: { a: { userLimitFactor: 0.2 }, b: {} } },
    apps: range(100 * scale, (index) => ({
      queue: "a",
      user: `u${index % 3}`,
      at: scattered(index, 30),
      am: { unmanaged: true },
      tasks: { count: 30, duration: `${30 + (index % 17)}s` },
    })),
  }),
  "Level queues ask for balance": (scale) => ({
    cluster: nodes(100 * scale, 16),
    scheduler: { queues: { a: {}, b: {}, c: {}, idle: {} } },
    preemption: { withinQueue: true, balanceAfter: "10s" },
    apps: range(30 * scale, (index) => ({
      queue: "abc"[index % 3],
      user: `u${index % 7}`,
      at: scattered(index, 30),
      tasks: { count: 150, duration: `${30 + (index % 17)}s` },
    })),
  }),
  "A queue made for each user": (scale) => ({
    cluster: nodes(50 * scale),
    scheduler: { root: { template: {} }, placement: { queue: "root.%user", create: true } },
    apps: range(150 * scale, (index) => ({
      user: `u${index}`,
      at: scattered(index, 300),
      tasks: { count: 40, duration: "1m" },
    })),
  }),
};
