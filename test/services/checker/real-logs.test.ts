/** Properties of the checker, on the logs of simulated runs with faults. */
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { Checker } from "../../../services/checker/checker.ts";
import { parseScenario } from "../../../shared/scenario/load.ts";
import { simulate } from "../../support/sim.ts";
import { checkerOf } from "./log.ts";

const tasks = (count, memory) => [
  { count, memory, duration: "40s", checkpoint: { save: "2s", restore: "1s" } },
];

const STORMY = {
  cluster: { nodes: "4x4GB", rms: 2, nodeExpiry: "20s", amExpiry: "20s" },
  scheduler: { queues: { a: {}, b: {} } },
  apps: [
    { name: "etl", queue: "a", maxAttempts: 4, am: { onPreempt: "checkpoint" }, tasks: tasks(40, "1GB") },
    {
      name: "shop",
      queue: "b",
      at: "10s",
      maxAttempts: 4,
      am: { onPreempt: "ignore" },
      tasks: tasks(12, "2GB"),
    },
  ],
  faults: [
    { at: "25s", do: "pause", target: "rm", for: "30s" },
    { at: "70s", do: "kill", target: "nm:n2", restartAfter: "3s", daemonOnly: true },
    { at: "80s", do: "partition", target: "nm:n3", for: "45s" },
    { at: "100s", do: "preempt", target: "am:shop", count: 2 },
    { at: "130s", do: "kill", target: "nm:n1", restartAfter: "5s" },
    { at: "150s", do: "kill", target: "rm", restartAfter: "5s" },
  ],
};

const scenario = parseScenario(STORMY);
let run: Awaited<ReturnType<typeof simulate>>;

beforeAll(async () => {
  run = await simulate(STORMY);
  expect(run.summary).toMatchObject({ verdict: "pass", tasks: { done: 52 } });
  expect(run.summary.preemption.yielded).toBeGreaterThan(0);
});

const summaryOf = (checker) => checker.summary({ wallMs: run.summary.wallMs });
const cuts = () => fc.nat(run.events.length);

test("a snapshot at any point resumes to the same summary", () => {
  const resumesAt = (cut) => {
    const snapshot = checkerOf(scenario, run.events.slice(0, cut)).snapshot();
    expect(summaryOf(checkerOf(scenario, run.events.slice(cut), { snapshot }))).toEqual(run.summary);
  };
  fc.assert(fc.property(cuts(), resumesAt), { seed: 1, numRuns: 25 });
});

test("a damaged snapshot is refused", () => {
  const snapshot = checkerOf(scenario, run.events).snapshot().subarray(0, 500);
  expect(() => new Checker(scenario, { snapshot })).toThrow(/snapshot is damaged/);
});

test("looking at a run changes nothing", () => {
  const checker = new Checker(scenario);
  for (const [index, event] of run.events.entries()) {
    checker.observe(event);
    checker.progress();
    if (index % 20 === 0) expect(checker.summary({ wallMs: 0, ongoing: true }).verdict).toBe("pass");
  }
  expect(summaryOf(checker)).toEqual(run.summary);
});

test("no skew between the clocks of a live run causes a violation, or changes the work counted", () => {
  const actors = [...new Set(run.events.map(({ actor }) => actor))].filter(
    (actor) => !/^(rm|runner)/.test(actor),
  );
  const skews = fc.array(fc.integer({ min: -30_000, max: 30_000 }), {
    minLength: actors.length,
    maxLength: actors.length,
  });
  const [start, ...rest] = run.events;
  const survives = (skewsMs) => {
    const skewed = rest
      .slice(0, -1)
      .map((event) => ({ ...event, t: event.t + (skewsMs[actors.indexOf(event.actor)] ?? 0) }));
    const merged = [{ ...start, mode: "up" }, ...skewed.sort((a, b) => a.t - b.t), rest.at(-1)];
    const { violations, missing, tasks, preemption } = summaryOf(checkerOf(scenario, merged));
    const { savedGbSeconds, lostGbSeconds } = run.summary.preemption;
    expect({ violations, missing, tasks }).toEqual({ violations: [], missing: [], tasks: run.summary.tasks });
    expect(preemption).toMatchObject({ savedGbSeconds, lostGbSeconds });
  };
  fc.assert(fc.property(skews, survives), { seed: 1, numRuns: 60 });
});
