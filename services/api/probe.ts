import { InputError } from "../../shared/scenario/input-error.ts";
import { loadScenario, type ScenarioInput } from "../../shared/scenario/load.ts";
import type { Scenario } from "../../shared/scenario/model.ts";
import { Stopwatch } from "../checker/probe/stopwatch.ts";
import { CLAIMANT, planProbe, type Trial } from "../checker/probe/trials.ts";
import type { Remark, Summary, Verdict } from "../checker/summary.ts";
import { simulateScenario } from "../cluster/simulate.ts";
import type { RunControls } from "./controls.ts";
import { subfolders, worstOf } from "./several-runs.ts";

/** Times run from the moment that the leaf asks. */
export interface LeafProbe {
  guaranteeMb: number;
  /** The guarantee, in whole containers. */
  wantedMb: number;
  gotMb: number;
  reached: boolean;
  firstContainerMs: number | undefined;
  /** How long it took to get `gotMb`. */
  tookMs: number | undefined;
  /** Containers that the other queues lost. */
  preempted: number;
  /** Why it never got there, or was not tried. */
  why: string | undefined;
  folder: string | undefined;
}

export interface Probe {
  verdict: Verdict;
  policy: string;
  containerMb: number;
  /** How long each leaf was given. */
  waitMs: number;
  /** The leaves, by path. */
  queues: Record<string, LeafProbe>;
  violations: Remark[];
  notes: string[];
}

export type ProbeControls = Omit<RunControls, "onEvent">;

/** Has each leaf in turn ask for its guarantee while the others fill the cluster. Any workload is left out. */
export async function probe({
  out,
  onProgress,
  signal,
  ...input
}: ScenarioInput & ProbeControls): Promise<Probe> {
  return probeScenario(await loadScenario(input), { out, onProgress, signal });
}

export async function probeScenario(base: Scenario, { out, ...controls }: ProbeControls): Promise<Probe> {
  if (base.nodes.length === 0) throw new InputError("the cluster has no nodes; add --nodes 20x16GB");
  const { size, waitMs, trials } = planProbe(base);
  if (trials.length === 0) {
    throw new InputError("there is no workload, and no leaf queue to probe; add --trace FILE, or apps");
  }
  const folderFor = subfolders(out);
  const summaries: Summary[] = [];
  const queues: [string, LeafProbe][] = [];
  for (const [index, trial] of trials.entries()) {
    const stopwatch = new Stopwatch();
    const folder = trial.skipped ? undefined : folderFor(index, trial.queue);
    const summary = trial.skipped
      ? undefined
      : await simulateScenario(trial.scenario(), { ...controls, out: folder, onEvent: stopwatch.observe });
    if (summary) summaries.push(summary);
    queues.push([trial.queue, { ...resultOf(trial, size.memory, stopwatch, summary), folder }]);
    if (summary?.endReason === "interrupted") break;
  }
  return {
    verdict: worstOf(summaries.map(({ verdict }) => verdict)),
    policy: base.policy,
    containerMb: size.memory,
    waitMs,
    queues: Object.fromEntries(queues),
    violations: summaries.flatMap(({ violations }) => violations),
    notes: base.notes,
  };
}

function resultOf(trial: Trial, containerMb: number, stopwatch: Stopwatch, summary: Summary | undefined) {
  const reached = summary !== undefined && stopwatch.containers >= trial.containers;
  const claimant = summary?.jobs[CLAIMANT];
  const why =
    summary?.endReason === "interrupted" ? "the probe was interrupted" : (claimant?.because ?? claimant?.why);
  return {
    guaranteeMb: trial.guaranteeMb,
    wantedMb: trial.containers * containerMb,
    gotMb: stopwatch.containers * containerMb,
    reached,
    firstContainerMs: stopwatch.firstMs,
    tookMs: stopwatch.mostMs,
    preempted: (summary?.preemption.killed ?? 0) + (summary?.preemption.yielded ?? 0),
    why: reached ? undefined : (trial.skipped ?? why),
  };
}
