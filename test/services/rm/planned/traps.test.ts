/** Small clusters on which a simpler rule loops, starves someone, or kills for nothing. */
import { describe, expect, test } from "vitest";
import { simulate } from "../../../support/sim.ts";

const task = (gb, more = {}) => ({ memory: `${gb}GB`, duration: "forever", ...more });
const app = (name, at, tasks, more = {}) => ({
  name,
  queue: name[0],
  at: `${at}s`,
  am: { unmanaged: true },
  tasks,
  ...more,
});
const withAm = { am: { memory: "1GB" } };

async function run(nodeGbs, apps, { queues = { a: {}, b: {} }, preemption = {}, options = {} } = {}) {
  const scenario = {
    until: "5m",
    cluster: { nodes: nodeGbs.map((gb) => `1x${gb}GB`) },
    scheduler: { queues, queueDefaults: { maxAmShare: 1 } },
    preemption,
    defaults: { onPreempt: "ignore" },
    apps,
  };
  const { summary, events } = await simulate(scenario, options);
  expect(summary.violations).toEqual([]);
  const containers = events.filter(({ type }) => type === "container");
  return {
    ...summary.preemption,
    gb: Object.fromEntries(Object.entries(summary.jobs).map(([name, job]) => [name, job.usedMb / 1024])),
    kills: containers.filter(({ exit }) => exit === -102),
    heirs: events.filter(({ type }) => type === "reassign").map((event) => event.for),
    transfers: summary.transfers,
    waits: events.filter(({ kind, state }) => kind === "wait" && state === "placed"),
    diagnostics: events
      .flatMap(({ body }) => body?.completedContainersStatuses ?? [])
      .map(({ diagnostics }) => diagnostics),
    grantMs: (name) => containers.find((event) => event.name === name && event.to === "ALLOCATED").t,
  };
}

test("an AM does not count as a task, so two apps do not kill each other's for ever", async () => {
  const result = await run([5], [app("a", 0, [task(2)], withAm), app("b", 10, [task(2)], withAm)]);
  expect(result).toMatchObject({ warned: 0, gb: { a: 3, b: 1 } });
});

test("a wait does not lift its queue above its guarantee", async () => {
  const on = (node, gb, count = 1) => task(gb, { require: [node], count });
  const apps = [
    app("a", 0, [on("n1", 3), on("n2", 3), on("n3", 3), task(3, { at: "10s" })]),
    app("b", 0, [on("n1", 2), on("n1", 3), on("n2", 3), on("n3", 3, 2), task(3, { at: "10s" })]),
  ];
  const result = await run([10, 6, 10, 1], apps, {
    queues: { a: { capacity: "1w" }, b: { capacity: "2w" } },
  });
  expect(result).toMatchObject({ warned: 0, gb: { a: 9, b: 14 } });
});

test("a lone AM dies once, and then waits", async () => {
  const apps = [app("b1", 0, [task(3)], withAm), app("b2", 5, [], withAm), app("a", 10, [task(1)], withAm)];
  const queues = { a: { capacity: 25 }, b: { capacity: 75 } };
  const result = await run([6], apps, { queues, preemption: { withinQueue: true } });
  expect(result).toMatchObject({ killed: 1, gb: { a: 2, b1: 4, b2: 0 } });
});

test("a queue with no task gets one, and the app that is owed does not swap back", async () => {
  const result = await run([4], [app("a", 0, [task(3)]), app("b", 10, [task(1), task(2)], withAm)]);
  expect(result).toMatchObject({ killed: 1, gb: { a: 0, b: 4 } });
});

test("one container that fills the cluster gives way to a queue with nothing", async () => {
  const result = await run([10], [app("a", 0, [task(10)]), app("b", 10, [task(1)])]);
  expect(result).toMatchObject({ killed: 1, gb: { a: 0, b: 1 } });
});

test("the search backs up from a first victim that leads nowhere", async () => {
  const result = await run([3], [app("a", 0, [task(2), task(1, { at: "5s" })]), app("b", 10, [task(2)])]);
  expect(result.kills.map(({ memory }) => memory)).toEqual([2048]);
  expect(result.gb).toEqual({ a: 1, b: 2 });
});

test("a notice outlives the ask that caused it while another claim needs it", async () => {
  const apps = [
    app("a", 0, [task(2, { count: 2 })]),
    app("b", 10, [task(1, { withdrawAt: "7s" })]),
    app("c", 10, [task(1)]),
  ];
  const result = await run([4], apps, { queues: { a: { capacity: 50 }, b: {}, c: {} } });
  expect(result.kills.map(({ t }) => t)).toEqual([27_000]);
  expect(result.gb).toMatchObject({ a: 2, c: 1 });
});

test("a later ask does not start in an earlier claim's room", async () => {
  const apps = [app("a", 0, [task(1, { count: 5 })]), app("b", 10, [task(2)]), app("c", 19, [task(1)])];
  const { kills, grantMs } = await run([6], apps, { queues: { a: {}, b: {}, c: {} } });
  expect(kills.map(({ t }) => t)).toEqual([27_000, 36_000]);
  expect(grantMs("b")).toBeLessThan(30_000);
  expect(grantMs("c")).toBeGreaterThanOrEqual(36_000);
});

test("a wait gives way to an ask within its guarantee", async () => {
  const result = await run([4], [app("a1", 0, [task(1)]), app("b", 5, [task(4)]), app("a2", 20, [task(1)])]);
  expect(result).toMatchObject({ warned: 0, gb: { a1: 1, a2: 1, b: 0 } });
});

describe("twenty apps of a leaf, each within its guarantee, want more than the node has left", () => {
  const apps = [
    app("b", 0, [task(97)]),
    ...Array.from({ length: 20 }, (_, index) => app(`a${index}`, 5, [task(4)])),
    app("a-small", 20, [task(1)]),
  ];
  const queues = { a: { capacity: 99 }, b: { preemptable: false } };

  test("eight of them wait there, and a round gives a later ask the room that it fits", async () => {
    const { waits, grantMs, warned } = await run([100], apps, { queues, preemption: { withinQueue: true } });
    expect({ waits: waits.length, warned }).toEqual({ waits: 8, warned: 0 });
    expect(grantMs("a-small")).toBeLessThanOrEqual(25_000);
  });

  test.each([{ enabled: false }, { observeOnly: true }])("with %o, a heartbeat does", async (noClaims) => {
    const { grantMs } = await run([100], apps, { queues, preemption: { withinQueue: true, ...noClaims } });
    expect(grantMs("a-small")).toBeLessThanOrEqual(22_000);
  });
});

test("a protected queue's wait is not protected", async () => {
  const apps = [app("a", 0, [task(2, { count: 2 })]), app("b", 10, [task(1)])];
  const result = await run([3], apps, { queues: { a: { preemptable: false }, b: {} } });
  expect(result).toMatchObject({ warned: 0, gb: { a: 2, b: 1 } });
});

test("within a queue, its maximum is something to make room under", async () => {
  const apps = [app("a1", 0, [task(1, { count: 3 })]), app("a2", 10, [task(1)])];
  const result = await run([6], apps, {
    queues: { a: { maxCapacity: 50 }, b: {} },
    preemption: { withinQueue: true },
  });
  expect(result).toMatchObject({ killed: 1, gb: { a1: 2, a2: 1 } });
});

test("balancing does not merely reverse an imbalance", async () => {
  const apps = [app("a", 0, [task(1, { count: 51 })]), app("b", 5, [task(1, { count: 60 })])];
  const queues = { a: { capacity: 50.5 }, b: { capacity: 49.5 } };
  const result = await run(Array(10).fill(10), apps, { queues, preemption: { balanceAfter: "30s" } });
  expect(result).toMatchObject({ warned: 0, gb: { a: 51, b: 49 } });
});

test("an app's own wait idles room that its later ask could use, until a task ends", async () => {
  const first = task(2, { duration: "1m" });
  const apps = [
    app("a", 0, [first, task(2, { at: "5s", priority: 1 }), task(1, { at: "10s", priority: 2 })]),
  ];
  const { gb, warned } = await run([3], apps);
  expect({ gb, warned }).toEqual({ gb: { a: 3 }, warned: 0 });
});

test("nothing waits for room that AMs hold, since their apps may need it to finish", async () => {
  const brief = (gb) => task(gb, { duration: "10s" });
  const { summary } = await simulate({
    cluster: { nodes: "1x4GB" },
    apps: [
      { name: "large", tasks: [{ ...brief(3), at: "5s" }] },
      { name: "small", tasks: [{ ...brief(1), at: "10s" }] },
    ],
  });
  expect(summary.apps.succeeded).toBe(2);
});

test("a victim that a later claim's larger one makes needless is never warned", async () => {
  const apps = [
    app("a", 0, [task(4, { require: ["n1"] }), task(2, { require: ["n2"] }), task(1, { at: "5s" })]),
    app("b", 10, [task(1, { priority: 1 }), task(3, { priority: 2 })]),
  ];
  const result = await run([5, 2], apps, { queues: { a: { capacity: 10 }, b: { capacity: 90 } } });
  expect(result).toMatchObject({ warned: 1, killed: 1, gb: { a: 3, b: 4 } });
});

test("when a later victim goes first, each is credited to the claim that its room fills", async () => {
  const apps = [
    app("a-stubborn", 0, [task(1)]),
    app("a-willing", 0, [task(1, { count: 3 })], {
      priority: 1,
      am: { unmanaged: true, onPreempt: "release" },
    }),
    app("a-urgent", 10, [task(1)], { priority: 1 }),
    app("b", 14, [task(1)]),
  ];
  const result = await run([4], apps, {
    preemption: { withinQueue: true },
    options: { recordMessages: true },
  });
  expect(result).toMatchObject({ yielded: 1, killed: 1, useless: 0, heirs: ["root.a", "root.b"] });
  expect(result.diagnostics).toContainEqual(expect.stringMatching(/^Preempted for root\.b /));
  expect(result.transfers).toMatchObject([
    { from: "root.a", to: "root.a", yielded: 1, killed: 0 },
    { from: "root.a", to: "root.b", yielded: 0, killed: 1 },
  ]);
});

test("a victim's vcore does not credit it to a claim that gets none of its memory", async () => {
  const yielding = (onPreempt) => ({ am: { unmanaged: true, onPreempt } });
  const { summary } = await simulate({
    until: "1m",
    cluster: { nodes: [{ count: 1, memory: "4GB", vcores: 4 }] },
    scheduler: {
      resources: "dominant",
      queues: { a: { capacity: 0 }, b: { capacity: 50 }, c: { capacity: 50 } },
    },
    apps: [
      app(
        "a-slow",
        0,
        [task(1, { count: 2, checkpoint: { save: "8s", restore: "1s" } })],
        yielding("checkpoint"),
      ),
      app("a-quick", 0, [task(2)], { priority: 1, ...yielding("release") }),
      app("b", 10, [task(2)]),
      app("c", 14, [task(1, { count: 2 })]),
    ],
  });
  const gains = summary.transfers.map(({ to, memoryMb }) => [to, memoryMb]);
  expect(Object.fromEntries(gains)).toEqual({ "root.b": 2048, "root.c": 2048 });
});
