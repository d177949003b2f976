import { expect, test } from "vitest";
import { forever, run, TUNED, unmanaged } from "./clusters.ts";

const holder = (count = 100, more = {}) => unmanaged("holder", "a", "1s", [forever(count, more)]);
const claimant = (tasks, more) => unmanaged("claimant", "b", "20s", [tasks], more);
const tuned = (hadoop = {}, more = {}) => ({ hadoop: { ...TUNED, ...hadoop }, ...more });

function gapsBetween(kills) {
  const waves = [...new Set(kills.map(({ t }) => t))];
  return waves.slice(1).map((t, index) => t - waves[index]);
}

test("the defaults take two containers at a time, and stop inside the dead zone", async () => {
  const { gb, kills, summary } = await run({ until: "10m", apps: [holder(), claimant(forever(50))] });
  expect(kills.filter(({ t }) => t === kills[0].t)).toHaveLength(2);
  expect(new Set(gapsBetween(kills))).toEqual(new Set([18_000, 21_000]));
  expect([gb("holder"), gb("claimant")]).toEqual([54, 46]);
  expect(summary.jobs.claimant.blocked).toBe("dead-zone");
});

test("after the first, a third of the waits last a round longer, and the seed says which", async () => {
  const gapsWith = async (seed) => {
    const { kills } = await run({
      seed,
      until: "12m",
      preemption: { grace: "3s", hadoop: { terminationFactor: 0.001 } },
      scheduler: { queues: { a: { capacity: 1 }, b: { capacity: 99 } } },
      apps: [holder(), claimant(forever(99))],
    });
    return gapsBetween(kills);
  };
  const [one, other] = [await gapsWith(1), await gapsWith(2)];
  expect(one).not.toEqual(other);
  const gaps = [...one, ...other];
  expect(gaps.filter((gap) => gap === 9000).length / gaps.length).toBeCloseTo(1 / 3, 1);
});

test("a guarantee above the queue's maximum stands, unless the legacy mode is off", async () => {
  const holderGb = async (legacyQueueMode) => {
    const { gb } = await run({
      preemption: tuned(),
      scheduler: {
        capacity: { legacyQueueMode },
        queues: {
          p: { capacity: 100, maxCapacity: 50, queues: { a: { capacity: 40 }, b: { capacity: 60 } } },
        },
      },
      apps: [holder(), claimant(forever(50))],
    });
    return gb("holder");
  };
  expect([await holderGb(true), await holderGb(false)]).toEqual([40, 20]);
});

test("tuned, it takes the newest 50 at once, a round after the wait", async () => {
  const { gb, kills, grants, all } = await run({
    preemption: tuned(),
    apps: [holder(), claimant(forever(80))],
  });
  const ids = (events) => events.map(({ container }) => container).sort();
  expect(ids(kills)).toEqual(ids(grants("holder").slice(50)));
  expect(kills[0].t - all({ type: "notice" })[0].t).toBe(18_000);
  expect(gb("claimant")).toBe(50);
});

test("a container larger than the round's budget is never taken", async () => {
  const { kills, summary } = await run({
    cluster: { nodes: "4x8GB" },
    apps: [holder(8, { memory: "4GB" }), claimant(forever(8))],
  });
  expect(kills).toEqual([]);
  expect(summary.jobs.claimant.blocked).toBe("budget");
});

test("a warned container survives if the demand goes, and its mark lasts twice the wait", async () => {
  const { kills, all } = await run({
    preemption: tuned(),
    apps: [holder(), claimant(forever(10, { withdrawAt: "6s" }))],
  });
  expect(kills).toEqual([]);
  expect(all({ type: "cancel" })[0].t - all({ type: "notice" })[0].t).toBe(33_000);
});

test("observeOnly names its victims and touches none", async () => {
  const { summary } = await run({
    preemption: tuned({}, { observeOnly: true }),
    apps: [holder(), claimant(forever(10))],
  });
  expect(summary.preemption).toMatchObject({ observed: 10, warned: 0, killed: 0 });
});

test("AMs go last", async () => {
  const { kills, summary } = await run({
    preemption: tuned(),
    apps: [{ name: "old", count: 4, queue: "a", tasks: [forever(24)] }, claimant(forever(50))],
  });
  expect(kills.some(({ am }) => am)).toBe(false);
  expect(Object.values(summary.jobs).map(({ preemption }) => preemption.killed)).toEqual([0, 2, 24, 24, 0]);
});

test("lazy preemption kills only where the claimant is then placed", async () => {
  const { kills, grants } = await run({
    preemption: tuned({ lazy: true }),
    apps: [holder(), claimant(forever(20, { require: ["n3"] }))],
  });
  expect(kills.map(({ t, node }) => [t, node])).toEqual(grants("claimant").map(({ t }) => [t, "n3"]));
  expect(kills.length).toBeGreaterThan(0);
});

test("a killable container stays killable when the priority selector picks it again", async () => {
  const { all } = await run({
    until: "5m",
    preemption: tuned({ lazy: true, queuePriority: { enabled: true, reservedDelay: 0 } }),
    scheduler: {
      root: { order: "priority-utilization" },
      queues: { a: { capacity: 92, preemptable: false }, b: { capacity: 8, priority: 1 } },
    },
    // Its reservation alone brings b to its guarantee, so it never gets to kill.
    apps: [holder(90), claimant(forever(1, { memory: "8GB", require: ["n1"] }))],
    faults: [{ at: "3m", do: "killApp", target: "am:claimant" }],
  });
  expect(all({ type: "notice" })).toHaveLength(7);
  expect(all({ type: "cancel" })).toEqual([]);
});

test("the reserved-container selector clears one node for a large container", async () => {
  const { kills, gb } = await run({
    cluster: { nodes: "2x20GB" },
    preemption: tuned({ selectReserved: true }),
    scheduler: { queues: { a: { capacity: 10 }, b: { capacity: 90 } } },
    apps: [holder(34), claimant(forever(1, { memory: "6GB" }))],
  });
  expect(new Set(kills.map(({ node }) => node)).size).toBe(1);
  expect(gb("claimant")).toBe(6);
});

test("the priority selector serves an old reservation, even from a protected queue", async () => {
  const { kills, all, gb } = await run({
    preemption: tuned({ queuePriority: { enabled: true, reservedDelay: "30s" } }),
    scheduler: {
      root: { order: "priority-utilization" },
      queues: { a: { preemptable: false }, b: { priority: 1 } },
    },
    apps: [holder(90), claimant(forever(1, { memory: "8GB" }))],
  });
  expect(all({ type: "notice" })[0]).toMatchObject({ reason: "priority", for: "root.b" });
  expect(all({ type: "notice" })[0].t - all({ type: "hold" })[0].t).toBeGreaterThanOrEqual(30_000);
  expect([kills.length, gb("claimant")]).toEqual([7, 8]);
});

test("a reservation is moved to a node that the priority selector can clear", async () => {
  const { grants, all } = await run({
    cluster: { nodes: "3x8GB" },
    preemption: tuned({ queuePriority: { enabled: true, reservedDelay: "5s", moveReservation: true } }),
    scheduler: {
      maxAllocation: "8GB",
      root: { order: "priority-utilization" },
      queues: { a: { capacity: 40, preemptable: false }, b: { capacity: 60, priority: 1 } },
    },
    apps: [
      unmanaged("peer", "b", "1s", [forever(1, { require: ["n1"] }), forever(1, { require: ["n2"] })]),
      holder(8, { require: ["n3"] }),
      claimant(forever(1, { memory: "8GB" })),
    ],
  });
  expect(all({ type: "hold" })[0].node).not.toBe("n3");
  expect(grants("claimant")).toMatchObject([{ node: "n3" }]);
});

test.each([
  ["never kills with its default wait, since its marks expire first", "5m", 70],
  ["evens out the surplus with a short wait", "10s", 50],
])("the balance selector %s", async (_, grace, holderGb) => {
  const { gb, summary } = await run({
    until: "8m",
    preemption: tuned({ balance: { enabled: true, grace } }),
    scheduler: { queues: { a: { capacity: 30 }, b: { capacity: 30 }, c: { capacity: 40 } } },
    apps: [holder(70), claimant(forever(70))],
  });
  expect(summary.preemption.warned).toBeGreaterThan(10);
  expect(gb("holder")).toBe(holderGb);
});

test.each([
  ["priority_first", { priority: 5 }, 30],
  ["userlimit_first", { user: "other" }, 30],
  ["userlimit_first", { priority: 5 }, 0],
  ["priority_first", {}, 0],
])("within a queue, under %s, a later app with %o gets %i GB", async (order, who, expected) => {
  const { gb } = await run({
    until: "5m",
    preemption: tuned({ intraQueue: { enabled: true, order } }),
    scheduler: { queues: { a: { minUserLimitPercent: 50, userLimitFactor: 2 } } },
    apps: [holder(), unmanaged("later", "a", "20s", [forever(30)], who)],
  });
  expect(gb("later")).toBe(expected);
});

test("YARN-4059: room that the claimant declines for locality goes back to the victim", async () => {
  const { summary, kills, gb } = await run({
    preemption: tuned(),
    apps: [holder(400), claimant(forever(10, { prefer: ["n1"] }))],
  });
  expect(gb("claimant")).toBe(10);
  expect(kills.length).toBeGreaterThan(10);
  expect(summary.counts["back-to-victim"]).toBeGreaterThan(0);
});
