/** usurp's side of a comparison. */
import { simulateScenario } from "../../services/cluster/simulate.ts";
import { loadScenario, type ScenarioInput } from "../../shared/scenario/load.ts";
import { digestOf, readFixture, scenarioOf, WARM_UP, writeConf } from "./harness.ts";
import { compareFigure, FIGURES, figuresOf } from "./outcome.ts";
import { temporaryFolder } from "./temporary-folder.ts";
import { workloadNamed } from "./workloads/index.ts";

const SEEDS = 5;

export async function simulateSeeds(input: ScenarioInput, seeds: number) {
  const scenario = await loadScenario(input);
  const runs = [];
  for (let seed = 1; seed <= seeds; seed++) {
    const summary = await simulateScenario({ ...scenario, seed }, {});
    const jobs = Object.entries(summary.jobs)
      .filter(([name]) => name !== WARM_UP)
      .map(([, job]) => ({
        submittedMs: job.submittedMs ?? 0,
        startedMs: job.startedMs ?? null,
        endedMs: job.endedMs ?? null,
        preempted: job.preemption.killed,
      }));
    runs.push({ ...figuresOf(jobs, scenario.untilMs ?? summary.endMs), summary });
  }
  return runs;
}

export async function simulateWorkload(name: string) {
  const workload = workloadNamed(name);
  const input = {
    scenario: scenarioOf(workload),
    hadoopConf: [await writeConf(temporaryFolder(), workload)],
  };
  const simulated = await simulateSeeds(input, SEEDS);
  const [violation] = simulated.flatMap(({ summary }) => summary.violations);
  if (violation) throw new Error(`${name} broke the rule ${violation.rule}: ${violation.message}`);
  return simulated;
}

/** Every figure of one workload: the mean of Hadoop's recorded runs, beside the mean of the simulations. */
export async function compareWithHadoop(name: string) {
  const { digest, runs } = await readFixture(name);
  if (digestOf(workloadNamed(name)) !== digest) throw new Error(`${name} has changed: run record.ts ${name}`);
  const simulated = await simulateWorkload(name);
  return FIGURES.map((figure) => compareFigure(figure, runs, simulated));
}
