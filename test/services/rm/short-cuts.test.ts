/** What spares a heartbeat the asks that cannot use its node. */
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { Account, AppAccount } from "../../../services/rm/ledger/account.ts";
import { Ask } from "../../../services/rm/ledger/ask.ts";
import { KeptLimit } from "../../../services/rm/ledger/kept-limit.ts";
import { Askers } from "../../../services/rm/policies/hadoop/fair/askers.ts";
import { POLICIES_AND_SCHEDULERS, simulate } from "../../support/sim.ts";
import { counted, growthOf, patched } from "../../support/work.ts";

const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const between = (min, max) => fc.integer({ min, max });
const oneOf = fc.constantFrom;

const place = oneOf("n1", "n2", "n3", "n4", "/r1", "/r2");
const places = fc.uniqueArray(place, { minLength: 1, maxLength: 2 });
const group = fc
  .tuple(
    fc.record({ count: between(1, 8), memory: oneOf("1GB", "3GB"), duration: oneOf("10s", "40s") }),
    fc.oneof(fc.constant({}), fc.record({ require: places }), fc.record({ prefer: places })),
  )
  .map(([shape, where]) => ({ ...shape, ...where }));
const app = fc.record({
  queue: oneOf("a", "b"),
  user: oneOf("u", "v"),
  at: between(0, 30).map((seconds) => `${seconds}s`),
  tasks: fc.array(group, { minLength: 1, maxLength: 3 }),
});

describe.each(POLICIES_AND_SCHEDULERS)("%s with the %s scheduler", (policy, type) => {
  const scheduler = { type, queues: { a: {}, b: {} } };

  test("the log is the same if every node is offered to every ask", async () => {
    const cluster = { nodes: ["r1", "r2"].map((rack) => ({ count: 2, memory: "8GB", rack })) };
    const property = fc.asyncProperty(fc.array(app, { minLength: 2, maxLength: 6 }), async (apps) => {
      const scenario = { policy, scheduler, cluster, apps, until: "3m" };
      const { events } = await simulate(scenario);
      const reaches = vi.spyOn(Account.prototype, "reaches").mockReturnValue(true);
      const all = () =>
        function () {
          return this.asks;
        };
      const plain = await patched(AppAccount.prototype, "asksFor", all, scenario);
      reaches.mockRestore();
      expect(JSON.stringify(events)).toBe(JSON.stringify(plain.events));
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test("four times the hosts, each with its own ask, cost about four times the looks at asks", async () => {
    const onEveryOtherHost = (scale) => ({
      policy,
      scheduler,
      cluster: { nodes: `${40 * scale}x8GB` },
      apps: range(4 * scale, (app) => ({
        queue: "a",
        am: { unmanaged: true },
        tasks: range(5, (task) => ({ count: 12, duration: "10s", require: `n${1 + 2 * (5 * app + task)}` })),
      })),
    });
    expect(await growthOf(Ask.prototype, "localityOn", onEveryOtherHost)).toBeLessThan(6);
  });
});

describe.each(["planned", "hadoop"])("under %s, users at their limit", (policy) => {
  const backlog = (scale, users = 1) => ({
    policy,
    cluster: { nodes: `${10 * scale}x8GB` },
    scheduler: { queues: { a: { userLimitFactor: 0.25 }, b: {} } },
    apps: range(20 * scale, (index) => ({
      queue: "a",
      user: `u${index % users}`,
      am: { unmanaged: true },
      tasks: { count: 3, duration: `${5 + (index % 7)}s` },
    })),
  });

  test("are found there once by a heartbeat, however many apps they have", async () => {
    expect(await growthOf(KeptLimit.prototype, "holdBack", backlog)).toBeLessThan(6);
  });

  test("spare the idle nodes a look of their own", async () => {
    const idle = (scale) => ({
      ...backlog(1),
      cluster: { nodes: `${50 * scale}x8GB` },
      scheduler: { queues: { a: { userLimitFactor: 0.05 / scale }, b: {} } },
    });
    expect(await growthOf(KeptLimit.prototype, "holdBack", idle)).toBeLessThan(2);
  });

  test("get what they would if each of their apps were tried", async () => {
    const plain = await patched(KeptLimit.prototype, "holdBack", () => () => {}, backlog(2, 3));
    expect((await simulate(backlog(2, 3))).events).toEqual(plain.events);
  });
});

describe.each(["planned", "hadoop"])("under %s, a leaf whose users are all at their limit", (policy) => {
  const leaves = (scale) => ({
    policy,
    cluster: { nodes: `${20 * scale}x8GB` },
    scheduler: {
      queues: Object.fromEntries(range(10 * scale, (index) => [`q${index}`, { userLimitFactor: 0.25 }])),
    },
    apps: range(10 * scale, (index) => ({
      queue: `q${index}`,
      am: { unmanaged: true },
      tasks: { count: 20, duration: `${5000 + 37 * index}ms` },
    })),
  });

  test("is not searched again when another leaf changes", async () => {
    const { summary, calls } = await counted(KeptLimit.prototype, "holdBack", leaves(4));
    expect(calls).toBeLessThan(summary.containers.granted);
  });

  test("is served as soon as new nodes raise the limit", async () => {
    const scenario = { ...leaves(1), faults: [{ at: "3500ms", do: "add", nodes: "20x8GB" }] };
    const plain = await patched(KeptLimit.prototype, "holdBack", () => () => {}, scenario);
    expect((await simulate(scenario)).events).toEqual(plain.events);
  });
});

describe("under hadoop, the fair scheduler's locality delay", () => {
  const scheduler = { type: "fair", fair: { nodeLocalityThreshold: 0.5, rackLocalityThreshold: 0.5 } };

  const backlog = (nodes, apps, tasks) => ({
    policy: "hadoop",
    cluster: { nodes: `${nodes}x8GB` },
    scheduler,
    apps: { count: apps, am: { unmanaged: true }, tasks: { count: 10, duration: "20s", ...tasks } },
  });

  test("offers no full node to asks that name no place", async () => {
    const larger = (scale) => backlog(10 * scale, 20 * scale);
    expect(await growthOf(Ask.prototype, "localityOn", larger)).toBeLessThan(6);
  });

  test("nor to those that have come to look anywhere, however long the backlog", async () => {
    const longer = (scale) => ({
      ...backlog(10, 40 * scale, { prefer: "n1" }),
      cluster: { nodes: [{ count: 1, memory: "1GB", rack: "apart" }, "10x8GB"] },
    });
    expect(await growthOf(Ask.prototype, "localityOn", longer)).toBeLessThan(6);
  });

  test("gives the same log if every app is offered every node", async () => {
    const cluster = { nodes: ["r1", "r2"].map((rack) => ({ count: 2, memory: "8GB", rack })) };
    const neverSkipped = (groupFor) =>
      function (kind) {
        return groupFor.call(this, { ...kind, bound: false, countsMisses: true });
      };
    const property = fc.asyncProperty(fc.array(app, { minLength: 2, maxLength: 6 }), async (apps) => {
      const queues = { a: {}, b: {} };
      const scenario = { policy: "hadoop", scheduler: { ...scheduler, queues }, cluster, apps, until: "3m" };
      const plain = await patched(Askers.prototype, "groupFor", neverSkipped, scenario);
      expect(JSON.stringify((await simulate(scenario)).events)).toBe(JSON.stringify(plain.events));
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });
});

test("under hadoop, idle nodes fall quiet once an ask has been offered enough of them to borrow", async () => {
  const longer = (scale) => ({
    policy: "hadoop",
    cluster: { nodes: ["10x2GB", { count: 10, memory: "2GB", label: "gpu" }] },
    scheduler: { sharedLabels: ["gpu"] },
    apps: { am: { unmanaged: true }, tasks: { count: 4, duration: `${5 * scale}m`, require: "n1" } },
  });
  expect(await growthOf(Ask.prototype, "localityOn", longer)).toBeLessThan(1.5);
});

const leavingRoom = (nodes, ...more) => ({
  cluster: { nodes: `${nodes}x16GB` },
  apps: [
    ...range(2 * nodes, () => ({
      am: { unmanaged: true },
      tasks: { count: 1, memory: "10GB", duration: "1m" },
    })),
    ...more,
  ],
});

test("under planned, nodes whose leftovers fit none of many asks are not offered to them", async () => {
  const { events } = await simulate(leavingRoom(100));
  expect(events.filter(({ type, t }) => type === "hold" && t < 60_000)).toEqual([]);
});

test("there, the oldest asks still gather room as soon as a later one could take it", async () => {
  const small = { name: "small", at: "20s", am: { unmanaged: true }, tasks: { count: 600, duration: "1h" } };
  const { events } = await simulate({ ...leavingRoom(100, small), until: "50s" });
  const waits = events.filter(({ type, state }) => type === "hold" && state === "placed");
  expect(new Set(waits.map(({ node }) => node)).size).toBe(100);
  expect(events.filter(({ type, name }) => type === "container" && name === "small")).toEqual([]);
});

test("a label's many asks gather room as soon as a borrower could take it", async () => {
  const am = { unmanaged: true };
  const outOfStep = range(7, (index) => ({ count: index < 6 ? 3 : 3000, duration: `${11 + 3 * index}s` }));
  const labelled = { count: 1, memory: "6GB", duration: "10s", label: "gpu" };
  const { summary } = await simulate({
    until: "10m",
    cluster: { nodes: ["1x2GB", { count: 2, memory: "8GB", label: "gpu" }] },
    scheduler: {
      sharedLabels: ["gpu"],
      queueDefaults: { labels: ["gpu"] },
      queues: { borrower: {}, owner: { byLabel: { gpu: { capacity: 100 } } } },
    },
    preemption: { enabled: false },
    apps: [
      { queue: "borrower", am, tasks: outOfStep },
      { queue: "owner", count: 55, at: "10s", am, tasks: labelled },
    ],
  });
  expect(summary.apps.succeeded).toBe(55);
});
