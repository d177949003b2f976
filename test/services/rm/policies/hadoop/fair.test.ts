import { expect, test } from "vitest";
import { forever, run, unmanaged } from "./clusters.ts";

const fair = (queues, more = {}) => ({ type: "fair", resources: "dominant", queues, ...more });
const eager = { timeouts: 0, threshold: 1 };
const holder = (count = 100) => unmanaged("holder", "a", "1s", [forever(count)]);
const claimant = (tasks) => unmanaged("claimant", "b", "20s", [tasks]);

test("weights divide a busy cluster", async () => {
  const { gb } = await run({
    scheduler: fair({ a: { timeouts: "never" }, b: { weight: 3, timeouts: "never" } }),
    apps: [holder(), unmanaged("heavy", "b", "1s", [forever(100)])],
  });
  expect([gb("holder"), gb("heavy")]).toEqual([25, 75]);
});

test.each([
  [{}, 1],
  [{ assignMultiple: true }, 6],
  [{ assignMultiple: true, dynamicMaxAssign: false, maxAssign: 3 }, 3],
  [{ assignMultiple: true, dynamicMaxAssign: false }, 10],
])("with %o an empty 10 GB node's heartbeat places %i", async (tuning, expected) => {
  const { grants } = await run({ scheduler: fair({ a: {} }, { fair: tuning }), apps: [holder()] });
  const [first] = grants("holder");
  expect(grants("holder").filter(({ t, node }) => t === first.t && node === first.node)).toHaveLength(
    expected,
  );
});

test("a new AM, and then its first tasks, each wait for an update to count their demand", async () => {
  const { grants } = await run({
    scheduler: fair({ a: {} }, { fair: { updateInterval: "5s" } }),
    apps: [{ name: "job", queue: "a", at: "1s", tasks: [forever(2)] }],
  });
  expect(grants("job").map(({ t }) => Math.floor(t / 1000))).toEqual([5, 10, 10]);
});

test("a restarted AM waits for an update too", async () => {
  const { grants } = await run({
    scheduler: fair({ a: {} }, { fair: { updateInterval: "20s" } }),
    apps: [{ name: "job", queue: "a", tasks: [forever(2)] }],
    faults: [{ at: "45s", do: "kill", target: "am:job" }],
  });
  expect(grants("job").map(({ t }) => Math.floor(t / 20_000))).toEqual([1, 2, 2, 3, 4, 4]);
});

test.each(["fair", "fifo"])("under %s, a restarted app is younger than those that waited", async (order) => {
  const app = (name, at, duration = "forever") => ({ name, queue: "a", at, tasks: [{ count: 2, duration }] });
  const { gb } = await run({
    scheduler: fair({ a: { order, maxAmShare: 0.015, timeouts: "never" } }),
    faults: [{ at: "30s", do: "kill", target: "am:first" }],
    apps: [app("first", "1s"), app("brief", "10s", "5s"), app("third", "20s")],
  });
  expect([gb("first"), gb("third")]).toEqual([0, 3]);
});

test("under fifo, the share passes from a restarted app to the next, which then preempts", async () => {
  const app = (name, at) => ({ name, queue: "a", at, keepContainers: true, tasks: [forever(100)] });
  const { gb } = await run({
    scheduler: fair({ a: { ...eager, order: "fifo" } }),
    faults: [{ at: "30s", do: "kill", target: "am:first" }],
    apps: [app("first", "1s"), app("second", "20s")],
  });
  expect(gb("second")).toBeGreaterThan(90);
});

test("preemption restores only the threshold's part of the fair share", async () => {
  const { gb } = await run({
    scheduler: fair({ a: {}, b: { timeouts: "5s", threshold: 0.5 } }),
    apps: [holder(), claimant(forever(50))],
  });
  expect(gb("claimant")).toBe(25);
});

test("under sizeBasedWeight, an app's share follows its demand", async () => {
  const { summary } = await run({
    until: "3m",
    scheduler: fair({ a: { ...eager, sizeBasedWeight: true } }),
    apps: [holder(), unmanaged("grower", "a", "20s", [forever(1), forever(3000, { at: "60s" })])],
  });
  // The weights are log2 of 3,001 GB and of 100 GB, in MB: 21.6 and 16.6.
  expect(summary.jobs.grower.usedMb / 1024).toBe(56);
});

test("an app with asks of two sizes gets the one that fits, and reserves for the other", async () => {
  const sizes = [forever(1, { memory: "1GB", priority: 1 }), forever(1, { memory: "6GB", priority: 2 })];
  const { gb, all } = await run({
    cluster: { nodes: "1x10GB" },
    scheduler: fair({ a: {}, b: { timeouts: "never" } }),
    apps: [holder(8), unmanaged("mixed", "b", "20s", sizes)],
  });
  expect(gb("mixed")).toBe(1);
  expect(all({ type: "hold", state: "placed" })).toMatchObject([{ memory: 6144 }]);
});

test("a marked container dies even if the demand has gone", async () => {
  const { kills, gb } = await run({
    scheduler: fair({ a: {}, b: eager }),
    apps: [holder(), claimant(forever(10, { withdrawAt: "5s" }))],
  });
  expect([kills.length, gb("claimant")]).toEqual([10, 0]);
});

test("a request larger than the starvation preempts nothing", async () => {
  const { kills } = await run({
    cluster: { nodes: "2x8GB" },
    scheduler: fair({ a: {}, b: { timeouts: 0, threshold: 0.5 } }),
    apps: [holder(), claimant(forever(2, { memory: "6GB" }))],
  });
  expect(kills).toEqual([]);
});

test("victims for a strict ask come from the node that it names", async () => {
  const { kills, gb } = await run({
    scheduler: fair({ a: {}, b: eager }),
    apps: [holder(), claimant(forever(4, { require: ["n7"] }))],
  });
  expect(kills.map(({ node }) => node)).toEqual(Array(4).fill("n7"));
  expect(gb("claimant")).toBe(4);
});

test("strict asks get the host and the rack that they name, whenever they come", async () => {
  const tasks = [forever(12, { require: ["n1"] }), forever(3, { require: ["/r2"], at: "20s" })];
  const { grants } = await run({
    cluster: { nodes: ["r1", "r2"].map((rack) => ({ count: 2, memory: "10GB", rack })) },
    scheduler: fair({ a: {} }),
    apps: [unmanaged("strict", "a", "1s", tasks)],
  });
  const on = (...names) => grants("strict").filter(({ node }) => names.includes(node)).length;
  expect([on("n1"), on("n2"), on("n3", "n4")]).toEqual([10, 0, 3]);
});

test("a large ask reserves a twentieth of the nodes at most", async () => {
  const { all } = await run({
    cluster: { nodes: "40x2GB" },
    preemption: { enabled: false },
    scheduler: fair({ a: {}, b: {} }),
    apps: [holder(), claimant(forever(10, { memory: "2GB", vcores: 2 }))],
  });
  expect(all({ type: "hold", state: "placed" })).toHaveLength(2);
});

test("one that requires racks reserves a twentieth of each", async () => {
  const { all } = await run({
    cluster: { nodes: [40, 20].map((count) => ({ count, memory: "2GB", rack: `r${count}` })) },
    preemption: { enabled: false },
    scheduler: fair({ a: {}, b: {} }),
    apps: [holder(120), claimant(forever(10, { memory: "2GB", vcores: 2, require: ["/r40", "/r20"] }))],
  });
  const inSmallRack = all({ type: "hold", state: "placed" }).map(({ node }) => Number(node.slice(1)) > 40);
  expect(inSmallRack.sort()).toEqual([false, false, true]);
});

test("MAPREDUCE-2205: earmarked room goes to the app that it was taken for, not to an older one", async () => {
  const { kills, gb } = await run({
    cluster: { nodes: "1x12GB" },
    scheduler: fair({ a: { timeouts: "never" }, b: eager, y: { timeouts: "never" } }),
    apps: [holder(12), unmanaged("older", "y", "15s", [forever(4)]), claimant(forever(4))],
  });
  expect([kills.length, gb("claimant"), gb("older")]).toEqual([4, 4, 0]);
});

test.each([
  [
    "maxAMShare",
    { b: { ...eager, maxAmShare: 0.01 } },
    [{ name: "blocked", queue: "b", at: "20s", tasks: [forever(4)] }],
  ],
  [
    "maxResources",
    { capped: { max: "8GB", queues: { safe: { preemptable: false }, b: eager } }, idle: {} },
    [
      unmanaged("hog", "safe", 0, [forever(8)]),
      unmanaged("idle", "idle", 0, [forever(1)]),
      claimant(forever(4)),
    ],
  ],
])("MAPREDUCE-2205: it kills again and again for an app that %s blocks", async (_, queues, apps) => {
  const { summary } = await run({
    until: "5m",
    scheduler: fair({ a: {}, ...queues }),
    apps: [holder(200), ...apps],
  });
  expect(summary.queues["root.a"].preemption.useless).toBeGreaterThan(4);
  expect(summary.counts.loop).toBeGreaterThan(0);
});

test("YARN-2151: a minimum two levels down neither orders its ancestors nor opens the utilization gate", async () => {
  const sub11 = { min: { memory: 6192 }, timeouts: "5s" };
  const { gb, kills } = await run({
    cluster: { nodes: "2x10GB" },
    scheduler: fair({ queue1: { max: "10GB", queues: { big: {}, sub1: { queues: { sub11 } }, sub2: {} } } }),
    apps: [
      unmanaged("big", "big", "1s", [forever(4), { count: 6, duration: "60s" }]),
      unmanaged("app1", "sub11", "20s", [forever(5)]),
      unmanaged("app2", "sub2", "20s", [forever(5)]),
    ],
  });
  expect([gb("app1"), gb("app2"), kills.length]).toEqual([3, 3, 0]);
});

test.each([
  ["timeout", { timeouts: "never" }, 100],
  ["at-guarantee", { timeouts: 0, threshold: 0.5 }, 100],
  ["at-guarantee", { timeouts: 0, threshold: 0.25 }, 100],
  ["am-limit", { maxAmShare: 0.01 }, 10],
])("a waiting app is told of the %s", async (reason, b, held) => {
  const { summary } = await run({
    scheduler: fair({ a: {}, b }),
    apps: [holder(held), { name: "waiting", queue: "b", at: "20s", tasks: [forever(80)] }],
  });
  expect(summary.jobs.waiting.blocked).toBe(reason);
});

test.each([true, false])(
  "room for one AM is none for those behind it, with preemption %s",
  async (enabled) => {
    const app = (name, at) => ({ name, queue: "b", at, tasks: [forever(1)] });
    const { summary } = await run({
      scheduler: fair({ a: { preemptable: false }, b: { maxAmShare: 0.025 } }, { resources: "memory" }),
      preemption: { enabled },
      faults: [{ at: "60s", do: "killApp", target: "am:first" }],
      apps: [holder(), app("first", "20s"), app("second", "21s"), app("third", "22s")],
    });
    const { first, second, third } = summary.jobs;
    expect([first.state, second.blocked, third.blocked]).toEqual([
      "KILLED",
      enabled ? "no-victims" : "preemption-off",
      "am-limit",
    ]);
  },
);

test.each([
  ["preemption-off", false, {}],
  ["timeout", true, { timeouts: "never" }],
  ["am-limit", false, { maxAmShare: 0.01 }],
])("an AM that meets a cluster with no vcore left is told of the %s", async (reason, enabled, b) => {
  const { summary } = await run({
    cluster: { nodes: [{ count: 10, memory: "10GB", vcores: 10 }] },
    scheduler: fair({ a: {}, b }),
    preemption: { enabled },
    apps: [holder(), { name: "waiting", queue: "b", at: "20s", tasks: [forever(1)] }],
  });
  expect(summary.jobs.waiting.blocked).toBe(reason);
});
