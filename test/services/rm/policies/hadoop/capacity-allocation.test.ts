import { expect, test } from "vitest";
import { forever, run, unmanaged } from "./clusters.ts";

const off = { enabled: false };
const mostAtOnce = (grants) =>
  Math.max(...grants.map(({ t, node }) => grants.filter((one) => one.t === t && one.node === node).length));

test("a heartbeat places one container that names no host, but fills a host that is named", async () => {
  const { grants } = await run({
    preemption: off,
    apps: [
      unmanaged("anywhere", "a", "1s", [forever(30)]),
      unmanaged("local", "b", "20s", [forever(6, { require: ["n1"] })]),
    ],
  });
  expect(mostAtOnce(grants("anywhere"))).toBe(1);
  expect(mostAtOnce(grants("local"))).toBe(6);
});

test("a user may end one container above the user limit", async () => {
  const { gb } = await run({
    preemption: off,
    scheduler: { queueDefaults: { userLimitFactor: 1 } },
    apps: [unmanaged("alone", "a", "1s", [forever(100)])],
  });
  expect(gb("alone")).toBe(51);
});

test("under priority-utilization the higher priority reaches its guarantee first", async () => {
  const { grants } = await run({
    preemption: off,
    scheduler: { root: { order: "priority-utilization" }, queues: { a: {}, b: { priority: 1 } } },
    apps: [unmanaged("low", "a", "1s", [forever(100)]), unmanaged("high", "b", "1s", [forever(100)])],
  });
  expect(grants("high")[49].t).toBeLessThanOrEqual(grants("low")[0].t);
});

test("a reserved node serves nobody else, and is given up when the ask fits elsewhere", async () => {
  const { grants, all } = await run({
    preemption: off,
    cluster: { nodes: "2x8GB" },
    apps: [
      unmanaged("old", "a", "1s", [
        forever(1, { memory: "4GB", require: ["n1"] }),
        { memory: "8GB", duration: "30s", require: ["n2"] },
      ]),
      unmanaged("large", "b", "5s", [forever(1, { memory: "6GB" })]),
      unmanaged("small", "a", "10s", [forever(1, { require: ["n1"] })]),
    ],
    scheduler: { queues: { a: {}, b: {} } },
    faults: [{ at: "2s", do: "add", nodes: "1x4GB" }],
  });
  expect(all({ type: "hold", state: "placed" })).toMatchObject([{ node: "n1", kind: "reservation" }]);
  expect(grants("large")).toMatchObject([{ node: "n2" }]);
  expect(grants("small")[0].t).toBeGreaterThanOrEqual(grants("large")[0].t);
});

test("an ask that keeps waiting reserves more nodes than it needs containers", async () => {
  const { all } = await run({
    preemption: off,
    scheduler: { maxAllocation: "8GB" },
    apps: [
      unmanaged("filler", "a", "1s", [forever(10, { memory: "7GB" })]),
      unmanaged("large", "b", "20s", [forever(1, { memory: "4GB" })]),
    ],
  });
  expect(all({ type: "hold", state: "placed", queue: "root.b" }).length).toBeGreaterThan(3);
});

test("a shared label's idle room is lent, and the borrowers go when its owner wants it", async () => {
  const owner = { labels: ["gpu"], byLabel: { gpu: { capacity: 100 } } };
  const { gb, kills } = await run({
    cluster: { nodes: [{ memory: "8GB" }, { memory: "8GB", label: "gpu" }] },
    scheduler: { sharedLabels: ["gpu"], queues: { a: {}, b: owner } },
    preemption: { hadoop: { terminationFactor: 1, totalPerRound: 1 } },
    apps: [
      unmanaged("borrower", "a", "1s", [forever(16)]),
      unmanaged("owner", "b", "40s", [forever(5, { label: "gpu" })]),
    ],
  });
  expect(kills.map(({ node }) => node)).toEqual(Array(5).fill("n2"));
  expect([gb("borrower"), gb("owner")]).toEqual([11, 5]);
});

test("YARN-5731: a reservation on the only node with room keeps an AM from starting for ever", async () => {
  const am = { memory: 1536 };
  const { summary, kills } = await run({
    until: "10m",
    cluster: { nodes: "4x10GB" },
    scheduler: { minAllocation: { memory: 1536 } },
    apps: [
      { name: "holder", queue: "a", am, tasks: [forever(20, { memory: 4608 })] },
      { name: "starved", queue: "b", at: "15s", am, tasks: [forever(4, { memory: 4608 })] },
    ],
  });
  expect(summary.jobs.starved.startedMs).toBeUndefined();
  expect(kills).toEqual([]);
  expect(summary.counts.stall).toBeGreaterThan(0);
});

test("under dominant resources, a user limit has the cluster's shape and not that of the use", async () => {
  const app = (user) => unmanaged(user, "a", "1s", [forever(30, { vcores: 4 })], { user });
  const { all } = await run({
    cluster: { nodes: [{ count: 5, memory: "20GB", vcores: 20 }] },
    scheduler: { resources: "dominant", queues: { a: { minUserLimitPercent: 50 }, b: {} } },
    apps: [app("ann"), app("bob")],
  });
  // They use all the vcores and only 25 GB, which counts as all the memory too.
  expect(all({ type: "blocked", reason: "user-limit" }).at(-1).limitMb).toBe(51 * 1024);
});
