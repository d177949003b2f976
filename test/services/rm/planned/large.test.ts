/** The short cuts that a search takes only on a cluster of many nodes. */
import { expect, test, vi } from "vitest";
import { Ledger } from "../../../../services/rm/ledger/ledger.ts";
import { Asker } from "../../../../services/rm/policies/planned/asker.ts";
import { Sites } from "../../../../services/rm/policies/planned/sites.ts";
import { AppTurns } from "../../../../services/rm/policies/planned/turns.ts";
import { GB, RmRig, row, size } from "../../../support/rm-rig.ts";
import { simulate } from "../../../support/sim.ts";
import { counted } from "../../../support/work.ts";

/** Queue a runs these tasks on nodes of these sizes, the oldest first. Queue b then asks, and a round is run. */
function victimsOf(nodes, wanted) {
  const rig = new RmRig({
    cluster: { nodes: nodes.map(({ gb }) => `1x${gb}GB`) },
    scheduler: { queues: { a: {}, b: {} } },
  });
  const [holder, claimant] = ["a", "b"].map((queue) => rig.am(rig.submit({ queue }).id));
  const rows = (sizes) =>
    sizes.map((gb, id) => row("*", 1, { allocationRequestId: id, capability: size(gb) }));
  for (const [index, { gb, tasks }] of nodes.entries()) {
    const nm = rig.node(index + 1, { gb });
    holder.allocate({ ask: rows(tasks) });
    nm.beat();
    holder.allocate();
  }
  claimant.allocate({ ask: rows(wanted) });
  rig.advance(3000);
  const granted = new Map(rig.eventsOf("container").map((event) => [event.container, event]));
  return rig.eventsOf("notice").map(({ container }) => {
    const { node, memory } = granted.get(container);
    return `${memory / GB} on ${node}`;
  });
}

const small = (count) => Array.from({ length: count }, () => ({ gb: 2, tasks: [1, 1] }));

test("a donor with plenty to spare gets back a victim that a later one makes needless", () => {
  expect(victimsOf([{ gb: 4, tasks: [3, 1] }, ...small(20)], [3])).toEqual(["3 on n1"]);
});

test("the one node that can be cleared is found behind many that cannot, its free room included", () => {
  expect(victimsOf([{ gb: 4, tasks: [1, 1] }, ...small(50)], [4])).toEqual(["1 on n1", "1 on n1"]);
});

test("a node's leftovers count towards a later ask, behind many nodes that cannot be cleared", () => {
  expect(victimsOf([{ gb: 8, tasks: [3, 5] }, ...small(20)], [4, 4])).toEqual(["5 on n1", "3 on n1"]);
});

test("nodes passed over as too small for one ask are still the first choice for a smaller one", () => {
  const large = { gb: 4, tasks: [4] };
  expect(victimsOf([large, large, ...small(50)], [4, 4, 1])).toEqual(["4 on n2", "4 on n1", "1 on n52"]);
});

test("while tasks will do, no search tries an AM with all of its app", async () => {
  // The AM's node is left with one task, and the two together would make room for an ask.
  const { summary, events, calls } = await counted(Ledger.prototype, "mark", {
    until: "25s",
    cluster: { nodes: "100x16GB" },
    scheduler: { queues: { a: {}, b: {} } },
    apps: [
      { queue: "a", am: { onPreempt: "ignore" }, tasks: [{ count: 1599, duration: "1h" }] },
      {
        queue: "b",
        at: "20s",
        am: { unmanaged: true },
        tasks: [{ count: 400, memory: "2GB", duration: "1h" }],
      },
    ],
  });
  expect(summary.preemption.warned).toBe(800);
  expect(events.filter(({ reason }) => reason === "with-am")).toEqual([]);
  expect(calls).toBeLessThan(20 * summary.preemption.warned);
});

/** How often a method is called on 50 nodes that these apps fill and then want more of. */
async function callsOnFullCluster(prototype, name, apps, more) {
  const { summary, calls } = await counted(prototype, name, {
    until: "30s",
    cluster: { nodes: "50x8GB" },
    defaults: { onPreempt: "ignore" },
    apps: apps.map(({ wants = 400, ...app }) => ({
      am: { unmanaged: true },
      tasks: { count: wants, duration: "1h" },
      ...app,
    })),
    ...more,
  });
  return { calls, ...summary.preemption };
}

test("no node is tried for balance between queues that are level already", async () => {
  const apps = [{ queue: "a" }, { queue: "b" }];
  const more = { scheduler: { queues: { a: {}, b: {}, idle: {} } }, preemption: { balanceAfter: "5s" } };
  expect(await callsOnFullCluster(Sites.prototype, "of", apps, more)).toMatchObject({ calls: 0, warned: 0 });
});

test("nor for a leaf at its maximum whose own apps have nothing to give", async () => {
  const apps = [
    { queue: "a", count: 2 },
    { queue: "other", at: "5s" },
  ];
  const queues = { p: { queues: { a: { max: "10%" }, idle: {} } }, other: {} };
  const more = { scheduler: { queues }, preemption: { withinQueue: true } };
  expect(await callsOnFullCluster(Sites.prototype, "of", apps, more)).toMatchObject({ calls: 0, warned: 0 });
});

test("a user's apps of a higher priority than the asker's are ruled out together", async () => {
  const apps = [
    { user: "high", priority: 2, count: 100, wants: 3 },
    { user: "low", priority: 0, wants: 100 },
    { user: "asker", priority: 1, wants: 50, at: "10s" },
  ];
  const { calls, warned } = await callsOnFullCluster(Asker.prototype, "mayApproach", apps, {
    preemption: { withinQueue: true },
  });
  expect(warned).toBe(50);
  expect(calls).toBeLessThan(20 * warned);
});

test("nor for one whose apps are level, however much the other queues have to give", async () => {
  const apps = [
    { queue: "a", count: 4 },
    { queue: "other", at: "5s" },
  ];
  const queues = { a: { capacity: 5, max: "10%" }, idle: { capacity: 60 }, other: { capacity: 35 } };
  const more = { scheduler: { queues }, preemption: { withinQueue: true, balanceAfter: "5s" } };
  expect(await callsOnFullCluster(Sites.prototype, "of", apps, more)).toMatchObject({ calls: 0, warned: 0 });
});

test("an ask that is bound to a small rack looks at no other node, and takes the cheapest there", async () => {
  const sites = vi.spyOn(Sites.prototype, "of");
  const app = (queue, at, count, more) => ({
    queue,
    at,
    am: { unmanaged: true },
    tasks: { count, duration: "1h", ...more },
  });
  const { events } = await simulate({
    until: "30s",
    cluster: {
      nodes: [
        { count: 10, memory: "2GB", rack: "near" },
        { count: 90, memory: "2GB", rack: "far" },
      ],
    },
    scheduler: { queues: { a: {}, b: {} } },
    apps: [
      app("a", "0s", 20, { require: "/near" }),
      app("a", "10s", 180),
      app("b", "20s", 1, { require: "/near" }),
    ],
  });
  const onRack = events.filter(({ to, node }) => to === "ALLOCATED" && Number(node.slice(1)) <= 10);
  const warned = events.filter(({ type }) => type === "notice").map(({ container }) => container);
  expect(warned).toEqual([onRack[19].container]);
  expect(new Set(sites.mock.calls.map(([node]) => node.rack))).toEqual(new Set(["/near"]));
});

test("no app has a turn on idle nodes while its leaf's maximum leaves less than the smallest ask", async () => {
  const { summary, calls } = await counted(AppTurns.prototype, "next", {
    until: "1m",
    cluster: { nodes: "20x10GB" },
    scheduler: { queues: { a: { max: "10%" }, idle: {} } },
    apps: [
      { queue: "a", count: 200, am: { unmanaged: true }, tasks: { count: 2, memory: "3GB", duration: "5s" } },
    ],
  });
  expect(summary.containers.granted).toBeGreaterThan(50);
  expect(calls).toBeLessThan(5 * summary.containers.granted);
});
