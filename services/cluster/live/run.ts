import type { Scenario } from "../../../shared/scenario/model.ts";
import type { Summary } from "../../checker/summary.ts";
import { type LiveControls, LiveRun } from "./live-run.ts";
import { childPlacement, inProcessPlacement } from "./placement.ts";

export interface RunScenarioControls extends LiveControls {
  /** Runs every actor in this process, still over NATS. A kill then drops the actor. */
  inProcess?: boolean | undefined;
}

export async function runScenario(scenario: Scenario, controls: RunScenarioControls = {}): Promise<Summary> {
  const { inProcess, isolate = false } = controls;
  const run = await LiveRun.open(scenario, controls, {
    mode: "run",
    placement: (hosts) => (inProcess ? inProcessPlacement(hosts) : childPlacement(scenario, hosts, isolate)),
  });
  await run.cluster.begin();
  return run.finish();
}
