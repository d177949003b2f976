/** usurp's side of a comparison. */
import { simulateScenario } from "../../services/cluster/simulate.ts";
import { loadScenario, type ScenarioInput } from "../../shared/scenario/load.ts";
import { scenarioOf, writeConf } from "./harness.ts";
import { figuresOf } from "./outcome.ts";
import type { Workload } from "./workloads/parts.ts";

export async function simulateSeeds(input: ScenarioInput, seeds: number) {
  const scenario = await loadScenario(input);
  const runs = [];
  for (let seed = 1; seed <= seeds; seed++) {
    const summary = await simulateScenario({ ...scenario, seed }, {});
    const jobs = Object.values(summary.jobs).map((job) => ({
      submittedMs: job.submittedMs ?? 0,
      startedMs: job.startedMs ?? null,
      endedMs: job.endedMs ?? null,
      preempted: job.preemption.killed,
    }));
    runs.push({ ...figuresOf(jobs, scenario.untilMs ?? summary.endMs), summary });
  }
  return runs;
}

export async function measureOnUsurp(workload: Workload, folder: string, seeds: number) {
  return simulateSeeds(
    { scenario: scenarioOf(workload), hadoopConf: [await writeConf(folder, workload)] },
    seeds,
  );
}
