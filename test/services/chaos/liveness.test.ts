import { expect, test } from "vitest";
import { runTrial } from "../../../services/chaos/trial.ts";
import { simulateScenario } from "../../../services/cluster/simulate.ts";
import { parseScenario } from "../../../shared/scenario/load.ts";

const BLINK = { at: "5s", do: "pause", target: "nm:n1", for: "1s" };
const finite = { name: "a", tasks: [{ count: 2, duration: "10s" }] };
const endless = (count) => ({ name: "a", tasks: [{ count, duration: "forever" }] });

/** Judges a sound run whose events, or whose summary, were spoilt on the way. */
async function judged({
  apps = [finite],
  faults = [BLINK],
  policy = "planned",
  event = (same) => same,
  summary = {},
  job = {},
}) {
  const play = async (scenario, { onEvent }) => {
    const real = await simulateScenario(scenario, { onEvent: (each) => onEvent(event(each)) });
    return { ...real, ...summary, jobs: { ...real.jobs, a: { ...real.jobs.a, ...job } } };
  };
  const { failures, findings } = await runTrial(
    parseScenario({ policy, cluster: { nodes: "1x4GB" }, apps, faults }),
    [],
    play,
  );
  return [...failures.map(({ rule }) => rule), ...findings.map((rule) => `finding ${rule}`)];
}

const nodeWith = (change) => (event) => (event.type === "node" ? { ...event, ...change } : event);
const lateNotice = (event) => (event.type === "end" ? { ...event, type: "notice", actor: "rm1" } : event);
const TOO_LARGE = {
  name: "b",
  at: "9s",
  am: { unmanaged: true },
  tasks: [{ memory: "4GB", duration: "1s" }],
};

test.each([
  ["app-killed", { job: { state: "KILLED" } }],
  ["app-failed", { job: { state: "FAILED" } }],
  ["app-gave-up", { job: { finalStatus: "FAILED" } }],
  ["work-skipped", { job: { tasks: { total: 2, done: 1 } } }],
  ["app-stuck", { job: { state: "RUNNING" } }],
  [
    "app-stuck",
    { apps: [endless(2)], event: (event) => (event.to === "RUNNING" ? { ...event, exit: 0 } : event) },
  ],
  ["app-stuck", { apps: [endless(9)], event: nodeWith({ memory: 8192 }) }],
  ["node-never-returned", { apps: [endless(1)], event: nodeWith({ state: "LOST" }) }],
  ["no-progress", { summary: { endReason: "no-progress" } }],
  ["endless-preemption", { summary: { endReason: "no-progress" }, event: lateNotice }],
  ["finding loop", { policy: "hadoop", summary: { endReason: "no-progress" }, event: lateNotice }],
])("%s is found (%#)", async (rule, spoilt) => {
  expect(await judged(spoilt)).toEqual([rule]);
});

test("room that is kept for a larger ask fails planned, and is a finding for hadoop", async () => {
  const spoilt = {
    apps: [endless(9), TOO_LARGE],
    event: (event) => (event.type === "hold" ? {} : nodeWith({ memory: 5120 })(event)),
  };
  expect(await judged(spoilt)).toContain("app-blocked");
  expect(await judged({ ...spoilt, policy: "hadoop" })).toEqual(expect.arrayContaining(["finding stall"]));
});

test.each([
  ["a full cluster", { apps: [endless(9)] }],
  ["a fault that killed it", { faults: [{ at: "5s", do: "killApp", target: "am:a" }] }],
  [
    "having used up its attempts",
    { apps: [{ ...finite, maxAttempts: 1 }], faults: [{ at: "5s", do: "kill", target: "am:a" }] },
  ],
  [
    "a task that no node could ever run",
    { apps: [{ name: "a", tasks: [{ memory: "9GB", duration: "1s" }] }] },
  ],
  ["a fault that never heals", { faults: [{ at: "5s", do: "kill", target: "rm" }] }],
])("an app is excused by %s", async (_, scenario) => {
  expect((await judged(scenario)).filter((rule) => !rule.startsWith("finding"))).toEqual([]);
});
