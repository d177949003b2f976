/** From a seed to the scenario that it stands for. */
import { InputError } from "../../shared/scenario/input-error.ts";
import { loadScenario, type ScenarioInput } from "../../shared/scenario/load.ts";
import type { Scenario } from "../../shared/scenario/model.ts";
import { simulateScenario } from "../cluster/simulate.ts";
import { RANDOM_WORKLOAD_MS, randomApps } from "./random/apps.ts";
import { randomCluster } from "./random/cluster.ts";
import { Dice } from "./random/dice.ts";
import { withRandomFaults } from "./random/faults.ts";

export type Planner = (seed: number) => Promise<Scenario>;

/** Whatever the input leaves out is random: the cluster, the apps, and always some faults. */
export async function planner(input: ScenarioInput): Promise<Planner> {
  const isGiven = input.scenario !== undefined || input.hadoopConf?.length || input.trace?.length;
  const given = isGiven ? openEnded(await loadScenario(input)) : undefined;
  if (given?.nodes.length === 0)
    throw new InputError("chaos needs nodes. Add --nodes, such as --nodes 4x8GB");
  const busyMs = given?.apps.length ? await busyMsOf(given) : RANDOM_WORKLOAD_MS;
  return async (seed) => {
    const base =
      given ??
      openEnded(await loadScenario({ ...input, scenario: randomCluster(new Dice(seed, "cluster")) }));
    const apps = base.apps.length > 0 ? base.apps : randomApps(new Dice(seed, "apps"), base);
    return withRandomFaults(new Dice(seed, "faults"), { ...base, seed, apps }, busyMs);
  };
}

/** Faults make nonsense of expectations, and a run must go on until it has recovered. */
function openEnded(scenario: Scenario): Scenario {
  const untilMs = scenario.untilMs ?? Infinity;
  const apps = scenario.apps.filter((app) => app.atMs <= untilMs);
  const leftOut = new Set<unknown>(scenario.apps.filter((app) => app.atMs > untilMs).map(({ name }) => name));
  const faults = scenario.faults.filter(({ when }) => !leftOut.has(when?.match.name));
  return { ...scenario, apps, faults, untilMs: undefined, expect: undefined };
}

/** So that it can be simulated. */
export function withBuiltInAms(scenario: Scenario): Scenario {
  const apps = scenario.apps.map((app) => ({ ...app, am: { ...app.am, command: undefined } }));
  return { ...scenario, apps };
}

/** When the last container changes hands if nothing goes wrong. */
async function busyMsOf(scenario: Scenario): Promise<number> {
  let lastMs = 0;
  await simulateScenario(withBuiltInAms(scenario), {
    onEvent: (event) => {
      if (event.type === "container") lastMs = event.t;
    },
  }).catch((error) => {
    // The seeds will meet any other too, and have it shrunk.
    if (error instanceof InputError) throw error;
  });
  return lastMs;
}
