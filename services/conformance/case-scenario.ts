import { parseScenario } from "../../shared/scenario/load.ts";
import type { Scenario } from "../../shared/scenario/model.ts";
import type { Case, Step, Yaml } from "./cases/case.ts";
import { CANDIDATE, ENDLESS, HEAD_NODE, STANDARD_TASKS, workers } from "./cases/vocabulary.ts";

/** A step with no faults of its own only moves the case on. */
const NO_HARM = { do: "network", for: 0 };

/** The judge ends a case long before the RM would give up on its AM. */
const RM_PATIENCE = "1h";

function faultsOf(steps: readonly Step[]): Yaml[] {
  const all: Yaml[] = [];
  let after: number | undefined;
  for (const { when, faults } of steps) {
    const timing = when ? { when: after ? { ...when, after } : when } : { at: 0 };
    for (const fault of faults.length > 0 ? faults : [NO_HARM]) all.push({ ...timing, ...fault });
    if (when) after = all.length;
  }
  return all;
}

/** A case as a scenario. With no command, the AM is the runtime's own. */
export function caseScenario(each: Case, command: readonly string[] | undefined): Scenario {
  const am = { memory: HEAD_NODE.memory, command, ...(each.app?.am as Yaml | undefined) };
  const tasks = each.tasks ?? [{ ...ENDLESS, count: STANDARD_TASKS }];
  return parseScenario({
    name: each.id,
    until: RM_PATIENCE,
    cluster: {
      nodes: [HEAD_NODE, workers(2), workers(1, "2GB", "r2")],
      heartbeat: "40ms",
      amHeartbeat: "50ms",
      lease: RM_PATIENCE,
      recoveryWait: "200ms",
      amExpiry: RM_PATIENCE,
      ...each.cluster,
    },
    scheduler: { queueDefaults: { maxAmShare: 1 } },
    preemption: { interval: "100ms", grace: "3s" },
    apps: [{ name: CANDIDATE, maxAttempts: 1, ...each.app, am, tasks }, ...(each.rivals ?? [])],
    faults: faultsOf(each.steps ?? []),
    ...each.scenario,
  });
}
