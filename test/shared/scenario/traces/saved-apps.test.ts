import fc from "fast-check";
import { expect, test } from "vitest";
import { simulateScenario } from "../../../../services/cluster/simulate.ts";
import { savedApp } from "../samples.ts";
import { traced } from "../support.ts";

const read = (apps, input = {}) =>
  traced(JSON.stringify({ apps: { app: apps } }), { nodes: "40x16GB", ...input });
const onNodes = (nodes, more = {}) => ({ nodes: undefined, scenario: { cluster: { nodes }, ...more } });

/** An app whose 1 GB tasks held `gb` on average. Times are in seconds. */
function ran({ at = 0, launch = at, end, gb, ...fields }) {
  const [startedTime, launchTime, finishedTime] = [at, launch, end].map((seconds) => 1e12 + 1000 * seconds);
  const vcoreSeconds = Math.round((gb + 1) * (end - launch));
  return savedApp({
    startedTime,
    launchTime,
    finishedTime,
    vcoreSeconds,
    memorySeconds: 1024 * vcoreSeconds,
    ...fields,
  });
}

const lost = (count, gb, seconds) => ({
  numNonAMContainerPreempted: count,
  preemptedResourceMB: 1024 * gb * count,
  preemptedResourceVCores: count,
  preemptedMemorySeconds: 1024 * gb * count * seconds,
});

function stagesOf({ tasks }) {
  return [...new Set(tasks.map(({ name }) => name))].map((stage) => {
    const groups = tasks.filter(({ name }) => name === stage);
    const width = groups.reduce((sum, { count }) => sum + count, 0);
    return {
      width,
      seconds: Math.max(...groups.map(({ atMs = 0, durationMs }) => atMs + durationMs)) / 1000,
    };
  });
}

const secondsAlone = (app) => stagesOf(app).reduce((sum, { seconds }) => sum + seconds, 0);

test("an app with room to spare gets a wide stage and a narrow one, of its memory for each vcore", async () => {
  const [app] = (await read([savedApp()])).apps;
  expect(app).toMatchObject({ name: "etl", atMs: 0, recorded: { startMs: 0, endMs: 112_000, preempted: 0 } });
  expect(new Set(app.tasks.map(({ memory }) => memory))).toEqual(new Set([2048]));
  expect(stagesOf(app).map(({ width }) => width)).toEqual([11, 3]);
  expect(app.tasks.at(-1).after).toBe(app.tasks[0].name);
});

test("a short app has one stage, and a long one at most eight", async () => {
  const { apps } = await read([18, 600, 86_400].map((end) => ran({ end, gb: 9 })));
  expect(apps.map((app) => stagesOf(app).length)).toEqual([1, 4, 8]);
});

test("alone on its cluster, any app replays with its own memorySeconds and length", async () => {
  const replays = async (end, gb) => {
    const saved = ran({ end, gb });
    let heldMbMs = 0;
    const onEvent = ({ type, to, t, memory }) => {
      if (type === "container")
        heldMbMs += memory * t * ({ ALLOCATED: -1, COMPLETED: 1, KILLED: 1 }[to] ?? 0);
    };
    const { replay } = await simulateScenario(await read([saved]), { onEvent });
    expect(Math.abs(heldMbMs / 1000 / saved.memorySeconds - 1)).toBeLessThan(0.04);
    expect(Math.abs(replay.meanJobMs.replayed / 1000 / end - 1)).toBeLessThan(0.08);
  };
  const apps = [fc.integer({ min: 40, max: 1200 }), fc.integer({ min: 0, max: 60 })];
  await fc.assert(fc.asyncProperty(...apps, replays), { seed: 1, numRuns: 12 });
});

test("keeps the memorySeconds of any app, less what preemption took", async () => {
  const keeps = async (end, gb, unmanagedApplication, lostShare) => {
    const saved = ran({
      end,
      gb,
      unmanagedApplication,
      ...(lostShare > 0 && lost(1, 1, lostShare * gb * end)),
    });
    const [{ am, tasks }] = (await read([saved])).apps;
    // A container is held for a heartbeat longer than its task.
    const held = tasks.map(
      ({ count, memory, durationMs }) =>
        count * memory * (durationMs / 1000 + (am.memory || unmanagedApplication ? 1 : 0)),
    );
    const kept = saved.memorySeconds - (saved.preemptedMemorySeconds ?? 0);
    expect(held.reduce((sum, one) => sum + one, am.memory * end) / kept).toBeCloseTo(1, 1.7);
  };
  const apps = [
    fc.integer({ min: 30, max: 90_000 }),
    fc.double({ min: 0, max: 900, noNaN: true }),
    fc.boolean(),
    fc.constantFrom(0, 0.3),
  ];
  await fc.assert(fc.asyncProperty(...apps, keeps), { seed: 1, numRuns: 60 });
});

const crowd = (fields) => Array.from({ length: 8 }, () => ran({ end: 100, gb: 11, ...fields }));

test("the fuller the cluster was, the less of an app's time is taken for work", async () => {
  const lengthOn = async (nodes) => secondsAlone((await read(crowd(), { nodes })).apps[0]);
  expect(await lengthOn("40x16GB")).toBeCloseTo(95, 0);
  expect(await lengthOn("8x16GB")).toBeLessThan(94);
  expect(await lengthOn("6x16GB")).toBeLessThan(75);
});

test("an app competes only for its label's nodes", async () => {
  const nodes = [
    { count: 34, memory: "16GB" },
    { count: 6, memory: "16GB", label: "gpu" },
  ];
  const saved = [
    ...crowd({ appNodeLabelExpression: "gpu" }),
    ...crowd({ appNodeLabelExpression: "<Not set>" }),
  ];
  const alone = async (count) => secondsAlone((await read(crowd(), { nodes: `${count}x16GB` })).apps[0]);
  const { apps } = await read(saved, onNodes(nodes));
  expect([apps[0], apps[8]].map(secondsAlone)).toEqual([await alone(6), await alone(34)]);

  const doubled = nodes.map((group) => ({ ...group, count: 2 * group.count }));
  const elsewhere = await read(saved, onNodes(doubled, { savedApps: { clusterMemory: "640GB" } }));
  expect(elsewhere.apps).toEqual(apps);
  // Their queue may have a default label, which the list does not show.
  expect(secondsAlone((await read(crowd(), onNodes(nodes))).apps[0])).toBe(await alone(40));
});

test("an AM that waited beside a half-empty cluster shows a queue's limit, unless it waited for an app to end", async () => {
  const lengthWith = async (fields) => {
    const waiter = ran({ at: 10, launch: 40, end: 100, gb: 5, queue: "root.a.y", ...fields });
    const { apps } = await read([
      ran({ end: 100, gb: 8, queue: "root.a.x" }),
      ran({ end: 20, gb: 1 }),
      waiter,
    ]);
    return secondsAlone(apps[0]);
  };
  expect(await lengthWith({})).toBeLessThan(70);
  for (const fields of [{ at: 39 }, { launch: 22 }, { queue: "root.b" }])
    expect(await lengthWith(fields)).toBeCloseTo(95, 0);
});

test("a wide app that lost containers, or kept another's AM waiting, filled the cluster", async () => {
  const waiter = ran({ at: 5, launch: 50, end: 60, gb: 1 });
  for (const apps of [[ran({ end: 100, gb: 12, ...lost(2, 1, 10) })], [ran({ end: 100, gb: 12 }), waiter]]) {
    const [app] = (await read(apps, { nodes: "1x24GB" })).apps;
    expect(stagesOf(app)).toEqual([{ width: expect.closeTo(25.5, -0.3), seconds: expect.closeTo(46, 0) }]);
  }
});

test("tasks last twice the age of the cluster's victims, if the app is that long", async () => {
  const stagesAtVictimAge = async (seconds) => {
    const { apps } = await read([ran({ end: 100, gb: 9 }), ran({ end: 900, gb: 9, ...lost(1, 1, seconds) })]);
    return stagesOf(apps[0]).map((stage) => Math.round(stage.seconds));
  };
  expect(await stagesAtVictimAge(10)).toEqual([48, 47]);
  expect(await stagesAtVictimAge(35)).toEqual([69, 26]);
  expect(await stagesAtVictimAge(60)).toEqual([98]);
});

test("victims give the size of a task, unless an AM is among them", async () => {
  const sizeWith = async (more) =>
    (await read([ran({ end: 100, gb: 20, ...lost(3, 4, 10), preemptedResourceVCores: 6, ...more })])).apps[0]
      .tasks[0];
  expect(await sizeWith({})).toMatchObject({ memory: 4096, vcores: 2 });
  expect(await sizeWith({ numAMContainerPreempted: 1 })).toMatchObject({ memory: 1024, vcores: 1 });
});

test("an AM that is larger than assumed, and has no tasks, keeps its length and gets no vast task", async () => {
  const [app] = (await read([savedApp({ memorySeconds: 1536 * 103, vcoreSeconds: 103 })])).apps;
  expect(app.tasks).toMatchObject([{ count: 1, memory: 1024 }]);
  expect(secondsAlone(app)).toBeCloseTo(99.5, 1);
});

test("makes a query into a name", async () => {
  const [{ name }] = (await read([savedApp({ name: `select *\r\nfrom t ${"x".repeat(2000)}` })])).apps;
  expect([name.slice(0, 15), name.length]).toEqual(["select * from t", 250]);
});

test("says which apps never ran or had not ended", async () => {
  const running = savedApp({ id: "application_1_0002", finishedTime: 0, elapsedTime: 50_000 });
  const { apps, notes } = await read([savedApp({ memorySeconds: 0 }), running]);
  expect(apps).toMatchObject([{ recorded: undefined }]);
  expect(notes.join("\n")).toMatch(/application_1_0001\) left out for never running.*\n.*0002\) still ran/);
});
