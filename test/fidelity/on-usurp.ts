/** usurp's side of a comparison. */
import { simulateScenario } from "../../services/cluster/simulate.ts";
import { loadScenario, type ScenarioInput } from "../../shared/scenario/load.ts";
import { digestOf, phaseOf, readFixture, scenarioOf, WARM_UP, writeConf } from "./harness.ts";
import { compareFigure, FIGURES, figuresOf } from "./outcome.ts";
import { temporaryFolder } from "./temporary-folder.ts";
import { workloadNamed } from "./workloads/index.ts";

const SEEDS = 12;
const MONITOR_MS = 3000;
/** SLS's logs show each container held for a heartbeat more than its task's time. */
const SLS_EXTRA_MS = 1000;

/** `keepsPhase` is for an input that already stands where a real run did between two rounds of the monitor. */
export async function simulateSeeds(
  input: ScenarioInput,
  seeds: number,
  { extraTaskMs = 0, keepsPhase = false } = {},
) {
  const scenario = await loadScenario(input);
  scenario.apps = scenario.apps.map((app) => ({
    ...app,
    tasks: app.tasks.map((group) => ({
      ...group,
      durationMs: group.durationMs && group.durationMs + extraTaskMs,
    })),
  }));
  const runs = [];
  for (let seed = 1; seed <= seeds; seed++) {
    const shiftMs = keepsPhase ? 0 : Math.floor(phaseOf(seed, seeds) * MONITOR_MS);
    const apps = scenario.apps.map((app) => ({ ...app, atMs: app.atMs + shiftMs }));
    const untilMs = scenario.untilMs && scenario.untilMs + shiftMs;
    const summary = await simulateScenario({ ...scenario, seed, apps, untilMs }, {});
    const jobs = Object.entries(summary.jobs)
      .filter(([name]) => name !== WARM_UP)
      .map(([, job]) => ({
        submittedMs: job.submittedMs ?? 0,
        startedMs: job.startedMs ?? null,
        endedMs: job.endedMs ?? null,
        preempted: job.preemption.killed,
      }));
    runs.push({ ...figuresOf(jobs, untilMs ?? summary.endMs), summary });
  }
  return runs;
}

export async function simulateWorkload(name: string, extraTaskMs = 0) {
  const workload = workloadNamed(name);
  const input = {
    scenario: scenarioOf(workload),
    hadoopConf: [await writeConf(temporaryFolder(), workload)],
  };
  const simulated = await simulateSeeds(input, SEEDS, { extraTaskMs });
  const [violation] = simulated.flatMap(({ summary }) => summary.violations);
  if (violation) throw new Error(`${name} broke the rule ${violation.rule}: ${violation.message}`);
  return simulated;
}

async function recordedRuns(name: string, key = name) {
  const { digest, runs } = await readFixture(key);
  if (digestOf(workloadNamed(name)) !== digest) throw new Error(`${name} has changed: run record.ts ${name}`);
  return runs;
}

/** Every figure of one workload: the mean of Hadoop's recorded runs, beside the mean of the simulations. */
export async function compareWithHadoop(name: string) {
  const [runs, simulated] = [await recordedRuns(name), await simulateWorkload(name)];
  return FIGURES.map((figure) => compareFigure(figure, runs, simulated));
}

/** The same for SLS. */
export async function compareWithSls(name: string) {
  const [runs, simulated] = [
    await recordedRuns(name, `sls/${name}`),
    await simulateWorkload(name, SLS_EXTRA_MS),
  ];
  return FIGURES.map((figure) => compareFigure(figure, runs, simulated));
}
