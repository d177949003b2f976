import { expect, test } from "vitest";
import { Checker } from "../../../services/checker/checker.ts";
import { seriesOf } from "../../../services/web/page/run/queue-series.ts";
import { REPORT_LIMITS, Recorder } from "../../../services/web/recorder.ts";
import { parseScenario } from "../../../shared/scenario/load.ts";
import { simulate } from "../../support/sim.ts";

async function record(scenario, limits = REPORT_LIMITS) {
  const { summary, events } = await simulate(scenario);
  const checker = new Checker(parseScenario(scenario));
  const recorder = new Recorder(checker, limits);
  for (const event of events) {
    recorder.observe(event);
    checker.observe(event);
  }
  return { summary, recorder, timeline: recorder.timeline() };
}

const valueAt = (t, values, ms) => values[t.findLastIndex((sampled) => sampled <= ms)];
const withOutcome = ({ containers }, outcome) =>
  containers.filter(({ warned }) => warned?.outcome === outcome);

const rebalance = (onPreempt, more = {}) => ({
  until: "2m",
  cluster: { nodes: "2x4GB" },
  scheduler: { queues: { a: {}, b: {} } },
  apps: [
    {
      queue: "a",
      am: { unmanaged: true, onPreempt },
      tasks: [{ count: 8, duration: "1h", checkpoint: { save: "2s" } }],
    },
    { queue: "b", at: "30s", am: { unmanaged: true }, tasks: [{ count: 4, duration: "1h" }] },
  ],
  ...more,
});

test("the samples show a queue ask, wait and get its share", async () => {
  const { t, queues, lostGbSeconds } = (await record(rebalance("ignore"))).timeline.samples;
  const at = (ms) =>
    queues
      .map((queue) => seriesOf(queue, t.length))
      .map(({ usedMb, pendingMb }) => [valueAt(t, usedMb, ms), valueAt(t, pendingMb, ms)]);
  expect(at(20_000)).toEqual([
    [8192, 0],
    [0, 0],
  ]);
  expect(at(40_000)).toEqual([
    [8192, 0],
    [0, 4096],
  ]);
  expect(at(90_000)).toEqual([
    [4096, 4096],
    [4096, 0],
  ]);
  expect(lostGbSeconds.at(-1)).toBeGreaterThan(4 * 40);
});

test("a queue is short only of what it is guaranteed in the partition where it asks", async () => {
  const cluster = { nodes: ["2x4GB", { count: 2, memory: "4GB", label: "gpu" }] };
  const scheduler = { queues: { a: { byLabel: { gpu: { capacity: 100 } } }, b: {} } };
  const { t, queues } = (await record(rebalance("ignore", { cluster, scheduler }))).timeline.samples;
  const [a, b] = queues.map((queue) => seriesOf(queue, t.length));
  expect([40_000, 90_000].map((ms) => valueAt(t, b.shortMb, ms))).toEqual([4096, 0]);
  // Its totals alone would say that it is short.
  const figures = [a.usedMb, a.pendingMb, a.guaranteeMb, a.shortMb];
  expect(figures.map((values) => valueAt(t, values, 90_000))).toEqual([4096, 4096, 12_288, 0]);
});

test("a container that yields has its notice, its save and its story", async () => {
  const { timeline, recorder } = await record(rebalance("checkpoint"));
  const yielded = withOutcome(timeline, "yielded");
  expect([yielded.length, timeline.holds.length]).toEqual([4, 4]);
  for (const { id, warned } of yielded) {
    expect(warned.notices).toMatchObject([{ for: "root.b" }]);
    expect(warned.saves.map(({ fromMs, toMs }) => toMs - fromMs)).toEqual([2000]);
    expect(recorder.storyOf(id).answer).toContain("was yielded");
  }
});

test("a failover is marked, and a container lives through it unless its node died", async () => {
  const faults = [
    { at: "10s", do: "kill", target: "rm", restartAfter: "2s" },
    { at: "11s", do: "kill", target: "nm:n2" },
  ];
  const { timeline } = await record(rebalance("ignore", { until: "29s", faults }));
  expect(timeline.marks.map(({ kind }) => kind)).toEqual(["fault", "fault", "fault", "failover"]);
  const ends = timeline.containers.map(
    ({ node, toMs }) => `${timeline.nodes[node].name} ${toMs ? "ended" : "runs"}`,
  );
  expect(ends.sort()).toEqual([...Array(4).fill("n1 runs"), ...Array(4).fill("n2 ended")]);
});

const long = rebalance("ignore", { until: "1h" });
long.apps = [
  { ...long.apps[0], tasks: [{ count: 8, duration: "100s" }] },
  { ...long.apps[1], tasks: [{ count: 6000, duration: "1500ms" }] },
];

test("a long report drops old plain containers and coarsens its samples, but keeps each story", async () => {
  const { timeline, recorder, summary } = await record(long, { ...REPORT_LIMITS, plain: 100, values: 1 });
  expect(timeline.containers.length).toBeLessThan(3300);
  expect(timeline.completeFromMs).toBeGreaterThan(0);
  expect(timeline.samples.t.length).toBeLessThan(1010);
  expect(timeline.samples.t[1]).toBeLessThan(30_000);
  const killed = withOutcome(timeline, "killed");
  expect([killed.length, summary.preemption.killed]).toEqual([4, 4]);
  expect(recorder.storyOf(killed[0].id).answer).toContain("was killed");
});

test("a long dashboard forgets its past", async () => {
  const { timeline } = await record(long, { plain: 100, warned: 10, values: 1, whenFull: "forget" });
  expect(timeline.fromMs).toBeGreaterThan(0);
  expect(timeline.samples.t[0]).toBe(timeline.fromMs);
  expect(timeline.containers.filter(({ toMs }) => toMs < timeline.fromMs)).toEqual([]);
});

test("a reassigned notice is shown as for the queue that got the room", async () => {
  const app = (queue, at, count, more = {}) => ({
    queue,
    at,
    am: { unmanaged: true },
    tasks: [{ count, duration: "5m" }],
    ...more,
  });
  const { timeline } = await record({
    until: "1m",
    cluster: { nodes: "1x4GB" },
    scheduler: { queues: { a: {}, b: {} } },
    preemption: { withinQueue: true },
    defaults: { onPreempt: "ignore" },
    apps: [
      app("a", "0s", 1),
      app("a", "0s", 3, { priority: 1, am: { unmanaged: true, onPreempt: "release" } }),
      app("a", "10s", 1, { priority: 1 }),
      app("b", "14s", 1),
    ],
  });
  const meantFor = (outcome) => withOutcome(timeline, outcome).map(({ warned }) => warned.notices[0].for);
  expect([meantFor("yielded"), meantFor("killed")]).toEqual([["root.a"], ["root.b"]]);
});
