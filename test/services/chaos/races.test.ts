import { expect, test } from "vitest";
import { runTrial } from "../../../services/chaos/trial.ts";
import { parseScenario } from "../../../shared/scenario/load.ts";

const when = (to) => ({ type: "container", to, am: false });
const warn = { at: "9s", do: "preempt", target: "am:a" };
const saving = { type: "process", state: "saving" };
const lose = (call) => ({ when: when("ALLOCATED"), do: "network", call, drop: 1, for: "40s" });
const restartRm = { do: "kill", target: "rm", restartAfter: "1s" };

async function racesUnder(faults, onPreempt = "checkpoint") {
  const scenario = parseScenario({
    cluster: { nodes: "2x4GB", rms: 2, nodeExpiry: "30s", allocationExpiry: "10s" },
    apps: [
      { name: "a", am: { onPreempt }, tasks: [{ count: 5, duration: "1m", checkpoint: { save: "3s" } }] },
    ],
    faults,
  });
  return (await runTrial(scenario, [])).races;
}

test("a calm run meets no race", async () => {
  expect(await racesUnder([])).toEqual([]);
});

test.each([
  ["kill-before-fetch", [{ when: when("ALLOCATED"), do: "preempt", grace: "0s" }]],
  ["grant-and-kill-in-one-reply", [{ when: when("ACQUIRED"), do: "preempt", grace: "0s" }]],
  ["kill-before-start", [lose("startContainers")]],
  ["expiry-before-start", [lose("startContainers")]],
  ["expiry-after-start", [{ ...lose("nodeHeartbeat"), when: when("ACQUIRED") }]],
  ["kill-after-finish", [{ when: { type: "process", exit: 0 }, do: "preempt", grace: "0s" }]],
  ["finish-before-kill", [{ ...warn, grace: "2m" }], "ignore"],
  ["release-before-kill", [warn]],
  ["notice-cancelled", [{ ...warn, cancelAfter: "1s" }]],
  ["kill-during-save", [warn, { when: saving, do: "crash" }]],
  ["am-dies-during-save", [warn, { when: saving, do: "kill", target: "am" }]],
  ["node-lost-but-alive", [{ at: "9s", do: "partition", target: "nm", for: "50s" }]],
  ["task-runs-twice", [{ at: "9s", do: "partition", target: "nm:n1", from: "rm", for: "50s" }]],
  [
    "nm-restart-keeps-containers",
    [{ at: "9s", do: "kill", target: "nm", daemonOnly: true, restartAfter: "1s" }],
  ],
  ["failover-during-notice", [warn, { at: "10s", ...restartRm }]],
  ["failover-with-unstarted-grant", [{ when: when("ACQUIRED"), ...restartRm }]],
  ["two-active-rms", [{ at: "9s", do: "pause", target: "rm", for: "30s" }]],
])("%s is seen when it is staged", async (race, faults, onPreempt = "checkpoint") => {
  expect(await racesUnder(faults, onPreempt)).toContain(race);
});
