/** What must hold on any cluster with no faults. The oracles here share no code with the policy. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { simulate } from "../../../support/sim.ts";

const RUNS = Number(process.env.PROPERTY_RUNS ?? 150);
const SEED = Number(process.env.PROPERTY_SEED ?? 45);
const GB = 1024;
const LAST_ARRIVAL_S = 40;
const QUEUES = ["a", "b", "c", "d"];

const between = (min, max) => fc.integer({ min, max });
const oneOf = fc.constantFrom;

const cluster = fc.record({
  type: oneOf("capacity", "fair"),
  nested: fc.boolean(),
  withinQueue: fc.boolean(),
  balance: oneOf(false, false, true),
  onPreempt: oneOf("ignore", "ignore", "release", "adaptive"),
  nodes: fc.array(between(4, 10), { minLength: 1, maxLength: 4 }),
  weights: fc.array(between(1, 5), { minLength: 4, maxLength: 4 }),
  apps: fc.array(
    fc.record({
      queue: oneOf(...QUEUES),
      user: oneOf("u1", "u2"),
      at: between(0, LAST_ARRIVAL_S),
      managed: fc.boolean(),
      prefers: oneOf(false, false, true),
      tasks: fc.array(fc.record({ gb: between(1, 3), count: between(1, 6) }), { minLength: 1, maxLength: 2 }),
    }),
    { minLength: 2, maxLength: 7 },
  ),
});

function scenarioOf(
  { type, nested, withinQueue, balance, onPreempt, nodes, weights, apps },
  duration = "forever",
) {
  const share = (weight) => (type === "fair" ? { weight } : { capacity: `${weight}w` });
  const [a, b, c, d] = weights.map(share);
  return {
    cluster: { nodes: nodes.map((gb) => `1x${gb}GB`) },
    scheduler: { type, queues: nested ? { p: { ...share(2), queues: { a, b } }, c, d } : { a, b, c, d } },
    preemption: { withinQueue, balanceAfter: balance ? "10s" : "never" },
    defaults: { onPreempt },
    apps: apps.map(({ queue, user, at, managed, prefers, tasks }, index) => ({
      name: `app${index}`,
      queue,
      user,
      at: `${at}s`,
      am: { unmanaged: !managed },
      tasks: tasks.map(({ gb, count }) => ({
        memory: `${gb}GB`,
        count,
        duration,
        ...(prefers && { prefer: ["n1"] }),
      })),
    })),
  };
}

/** What runs, what is held and what is wanted at a moment, from the log alone. */
function stateAt(events, untilMs = Infinity) {
  const [containers, holds, asks] = [new Map(), new Map(), new Map()];
  for (const event of events.filter(({ t }) => t <= untilMs)) {
    const key = `${event.app} ${event.ask}`;
    if (event.type === "ask") asks.set(key, { ...event });
    if (event.type === "hold")
      event.state === "placed" ? holds.set(event.hold, event) : holds.delete(event.hold);
    if (event.type !== "container") continue;
    if (event.to === "ALLOCATED") asks.get(key).count--;
    event.exit === undefined ? containers.set(event.container, event) : containers.delete(event.container);
  }
  const wanted = [...asks.values()].filter(({ count, ask }) => count > 0 && ask !== "am");
  return { containers: [...containers.values()], holds: [...holds.values()], wanted };
}

const gbOf = (items) => items.reduce((sum, { memory }) => sum + memory / GB, 0);
const where = (items, field, value) => items.filter((item) => item[field] === value);

/** Whether the ask is within its guarantee, and one other queue could make room for it and keep its own. */
function plainlyDeserves(ask, { containers }, { nodes, weights }) {
  const total = nodes.reduce((a, b) => a + b);
  const surplus = (queue) =>
    gbOf(where(containers, "queue", queue)) -
    (total * weights[QUEUES.indexOf(queue.at(-1))]) / weights.reduce((a, b) => a + b);
  if (surplus(ask.queue) + gbOf([ask]) > 0) return false;
  return nodes.some((nodeGb, index) => {
    const here = where(containers, "node", `n${index + 1}`);
    const short = gbOf([ask]) - (nodeGb - gbOf(here));
    return QUEUES.some((name) => {
      const tasks = where(here, "queue", `root.${name}`).filter(({ am }) => !am);
      const sums = [0];
      for (const task of tasks) sums.push(...sums.map((sum) => sum + gbOf([task])));
      return sums.some((sum) => sum >= short && (sum === 0 || sum <= surplus(`root.${name}`)));
    });
  });
}

const holdsFor = (arbitrary, property) =>
  fc.assert(fc.asyncProperty(arbitrary, property), { numRuns: RUNS, seed: SEED });

test("no early or useless kill, no loop, and no idle room", async () => {
  let taken = 0;
  await holdsFor(cluster, async (drawn) => {
    const { summary, events } = await simulate({ ...scenarioOf(drawn), until: "10m" });
    taken += summary.preemption.killed + summary.preemption.yielded;
    expect(summary.violations).toEqual([]);
    expect(summary.preemption.useless).toBe(0);
    expect(events.filter(({ type, t }) => type === "notice" && t > 5 * 60_000)).toEqual([]);

    const { containers, holds, wanted } = stateAt(events);
    for (const [index, nodeGb] of drawn.nodes.entries()) {
      const idle = nodeGb - gbOf(where([...containers, ...holds], "node", `n${index + 1}`));
      expect(wanted.filter((ask) => gbOf([ask]) <= idle)).toEqual([]);
    }
    const withAm = new Set(where(containers, "am", true).map(({ name }) => name));
    const orphans = containers.filter(({ name }) => drawn.apps[name.slice(3)].managed && !withAm.has(name));
    expect(orphans).toEqual([]);
  });
  expect(taken).toBeGreaterThan(RUNS);
});

test("an ask that plainly deserves room runs within a round, the grace and three heartbeats", async () => {
  const ARRIVAL_MS = 300_000;
  let deserving = 0;
  await holdsFor(fc.tuple(cluster, between(1, 3)), async ([any, gb]) => {
    const others = any.apps.map((app) => ({ ...app, queue: app.queue === "d" ? "a" : app.queue }));
    const late = { queue: "d", user: "u1", at: ARRIVAL_MS / 1000, tasks: [{ gb, count: 1 }] };
    const drawn = { ...any, type: "capacity", nested: false, withinQueue: false, apps: [...others, late] };
    const { events } = await simulate({ ...scenarioOf(drawn), until: "10m" });
    const ask = events.find(({ type, queue }) => type === "ask" && queue === "root.d");
    if (plainlyDeserves(ask, stateAt(events, ARRIVAL_MS), drawn)) {
      deserving++;
      const start = events.find(
        ({ type, state, app }) => type === "process" && state === "started" && app === ask.app,
      );
      expect(start.t - ask.t).toBeLessThanOrEqual(3000 + 15_000 + 3 * 1000);
    }
    const end = stateAt(events);
    expect(end.wanted.filter((waiting) => plainlyDeserves(waiting, end, drawn))).toEqual([]);
  });
  expect(deserving).toBeGreaterThan(RUNS / 4);
});

test("with tasks that end, preemption wastes nothing and every app finishes", async () => {
  await holdsFor(cluster, async (any) => {
    // With many more AMs than room, they can shut each other's tasks out for good, as in YARN.
    const drawn = { ...any, nodes: [10, ...any.nodes] };
    const { summary } = await simulate(scenarioOf(drawn, "50s"));
    expect(summary.violations).toEqual([]);
    expect(summary.preemption.useless).toBe(0);
    expect(summary.apps.succeeded).toBe(drawn.apps.length);
  });
});
