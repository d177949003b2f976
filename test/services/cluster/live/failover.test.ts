import { test } from "vitest";
import { CLEAN, runLive } from "../../../support/live.ts";

const TASKS = 500;
const halfway = { type: "container", to: "COMPLETED", nth: 100 };

/** Fifty full nodes, with more work waiting. */
const underLoad = (rms, fault) => ({
  cluster: { nodes: "50x4GB", rms, lease: "10s", recoveryWait: "5s" },
  apps: [{ count: 4, tasks: [{ count: TASKS / 4, duration: "10s" }] }],
  faults: [{ when: halfway, ...fault }],
});

/** No container was lost if none had to be granted twice. */
const NOTHING_LOST = { ...CLEAN, apps: { succeeded: 4 }, tasks: { done: TASKS } };

async function run(rms, fault, expect) {
  const result = await runLive(underLoad(rms, fault), { speed: 5 });
  expect(result.summary).toMatchObject(NOTHING_LOST);
  const exits = result.of("process").filter(({ state, task }) => state === "exited" && task);
  expect(exits.map(({ exit }) => exit)).toEqual(Array(TASKS).fill(0));
  // An AM that was granted in the instant before the fault may never start. None that did start may be replaced.
  const amStarts = result.of("process").filter(({ state, task }) => state === "started" && !task);
  expect(amStarts).toHaveLength(4);
  expect(result.of("fault")[0].pid).toBeGreaterThan(0);
  return result.of("rm").filter(({ state }) => state === "active");
}

test.concurrent("an RM that is killed and restarted takes up the work", async ({ expect }) => {
  const active = await run(1, { do: "kill", target: "rm", restartAfter: "2s" }, expect);
  expect(active.at(-1)).toMatchObject({ actor: "rm1", life: 2 });
});

test.concurrent("the standby takes over from an RM that is killed", async ({ expect }) => {
  const active = await run(2, { do: "kill", target: "rm" }, expect);
  expect(active.at(-1).actor).not.toBe(active[0].actor);
});

test.concurrent("an RM that is paused past its lease does no harm when it wakes", async ({ expect }) => {
  const active = await run(2, { do: "pause", target: "rm", for: "20s" }, expect);
  expect(active.at(-1).epoch).toBeGreaterThan(active[0].epoch);
});

test.concurrent("a cluster large enough for its messages to go in bundles fails over too", async ({
  expect,
}) => {
  const scenario = underLoad(2, { do: "kill", target: "rm" });
  scenario.cluster.nodes = "1100x1GB";
  const { summary } = await runLive(scenario, { speed: 5 });
  expect(summary).toMatchObject(NOTHING_LOST);
});

test.concurrent("killing and restarting the NATS server loses nothing", async ({ expect }) => {
  await run(2, { do: "kill", target: "nats", restartAfter: "5s" }, expect);
});
