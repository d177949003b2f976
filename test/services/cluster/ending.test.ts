import { expect, test } from "vitest";
import { Ending } from "../../../services/cluster/ending/ending.ts";
import { parseScenario } from "../../../shared/scenario/load.ts";
import { simulate } from "../../support/sim.ts";

const HOUR_MS = 3_600_000;
const cluster = { nodes: "1x4GB" };
const app = (duration, more = {}) => ({ name: "a", tasks: [{ duration }], ...more });
const endOf = async (scenario) => (await simulate({ cluster, ...scenario })).summary;

test("a run ends with its last app, however long a task is silent", async () => {
  const { endReason, endMs } = await endOf({ apps: [app("5h")] });
  expect(endReason).toBe("finished");
  expect(endMs - 5 * HOUR_MS).toBeLessThan(15_000);
});

test("a run of endless tasks ends once nothing can change", async () => {
  const { endReason, endMs } = await endOf({ apps: [app("forever")] });
  expect(endReason).toBe("settled");
  expect(endMs).toBeLessThan(60_000);
});

test("a task whose machine was killed does not keep the run going", async () => {
  const faults = [{ at: "10s", do: "kill", target: "nm" }];
  const { endReason, endMs } = await endOf({ apps: [app("50h", { am: { unmanaged: true } })], faults });
  expect(endReason).toBe("settled");
  expect(endMs).toBeLessThan(HOUR_MS);
});

test("`until` is the end, whatever else happens", async () => {
  for (const duration of ["1s", "forever"]) {
    expect(await endOf({ until: "7m", apps: [app(duration)] })).toMatchObject({
      endReason: "until",
      endMs: 420_000,
    });
  }
});

test.each([
  ["an app", { apps: [app("forever"), app("1s", { name: "b", at: "2h" })] }],
  ["a task group", { apps: [{ tasks: [{ duration: "forever" }, { duration: "1s", at: "2h" }] }] }],
  ["a fault", { apps: [app("forever")], faults: [{ at: "2h", do: "unhealthy", target: "nm", for: "2s" }] }],
  [
    "a deadline",
    {
      apps: [app("forever", { am: { onPreempt: "ignore" } })],
      faults: [{ at: "9s", do: "preempt", target: "am:a", grace: "2h" }],
    },
  ],
  [
    "an expiry",
    {
      cluster: { ...cluster, nodeExpiry: "2h", amExpiry: "2h" },
      apps: [app("forever")],
      faults: [{ at: "9s", do: "kill", target: "nm:n1" }],
    },
  ],
])("a quiet run waits for %s that is two hours off", async (_, scenario) => {
  const { events } = await simulate({ cluster, ...scenario });
  expect(events.some(({ type, t }) => type === "container" && t >= 2 * HOUR_MS)).toBe(true);
  expect(events.at(-1)).toMatchObject({ type: "end", reason: "settled" });
});

test("a quiet run waits for a fair queue's timeout", async () => {
  const filler = {
    name: "a",
    queue: "a",
    am: { unmanaged: true },
    tasks: [{ count: 4, duration: "forever" }],
  };
  const { jobs } = await endOf({
    scheduler: { type: "fair", queues: { a: {}, b: { timeouts: "1h" } } },
    apps: [filler, app("1s", { name: "b", queue: "b", at: "10s", am: { unmanaged: true } })],
  });
  expect(jobs.b.state).toBe("FINISHED");
});

test("a cluster that never gets its RM back still ends", async () => {
  const summary = await endOf({
    apps: [app("1m"), app("1s", { at: "20s" })],
    faults: [{ at: "9s", do: "kill", target: "rm" }],
  });
  expect(summary.endReason).toBe("settled");
});

test("churn ends, though a task is always running and keeps saving the same progress", () => {
  const ending = new Ending(parseScenario({ cluster, apps: [app("1m")] }), { speed: 0 });
  ending.observe({ type: "app", app: "id", name: "a", state: "RUNNING", t: 0 });
  const task = { type: "process", app: "id", task: "0.0" };
  let t = 0;
  for (; t < HOUR_MS && !ending.reason(t, 0); t += 10_000) {
    ending.observe({ ...task, container: `c${t - 10_000}`, state: "saved", progressMs: 500, t });
    ending.observe({ ...task, container: `c${t - 10_000}`, state: "exited", exit: -102, t });
    ending.observe({ ...task, container: `c${t}`, state: "started", t });
  }
  expect([ending.reason(t, 0), t]).toEqual(["no-progress", 610_000]);
});
