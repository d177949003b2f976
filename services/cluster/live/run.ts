import type { Event } from "../../../shared/protocol/events.ts";
import { InputError } from "../../../shared/scenario/input-error.ts";
import type { Scenario } from "../../../shared/scenario/model.ts";
import { Checker } from "../../checker/checker.ts";
import type { Progress, Summary } from "../../checker/summary.ts";
import { RunFolder } from "../run-folder.ts";
import { type GroundOptions, layGround } from "./ground.ts";
import { type ClusterOptions, LiveCluster } from "./live-cluster.ts";
import type { OnOutput } from "./outside-ams.ts";
import { childPlacement, inProcessPlacement } from "./placement.ts";

export interface LiveControls extends GroundOptions {
  speed?: number | undefined;
  /** Gives every actor a process of its own. */
  isolate?: boolean | undefined;
  /** Runs every actor in this process, still over NATS. A kill then drops the actor. */
  inProcess?: boolean | undefined;
  logLevel?: string | undefined;
  onEvent?: ((event: Event) => void) | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Takes what outside AMs print. */
  onOutput?: OnOutput | undefined;
  signal?: AbortSignal | undefined;
}

const PROGRESS_WALL_MS = 100;
const MOST_ISOLATED_NODES = 500;

export async function runScenario(scenario: Scenario, controls: LiveControls = {}): Promise<Summary> {
  const {
    speed = 1,
    logLevel = "info",
    isolate = false,
    out,
    onEvent,
    onProgress,
    onOutput,
    signal,
  } = controls;
  const startedMs = performance.now();
  await refuseUnrunnable(scenario, controls);
  const checker = new Checker(scenario);
  const folder = out === undefined ? undefined : await RunFolder.create(out, scenario);
  const ground = await layGround(controls, "file").catch((error) => {
    folder?.discard();
    throw error;
  });
  const placement: ClusterOptions["placement"] = (hosts, clock) =>
    controls.inProcess ? inProcessPlacement(hosts) : childPlacement(scenario, hosts, clock, isolate);
  let progressAtMs = 0;
  try {
    const cluster = new LiveCluster(scenario, ground, {
      mode: "run",
      speed,
      logLevel,
      onOutput,
      placement,
      record(event) {
        folder?.append(event);
        onEvent?.(event);
        checker.observe(event);
      },
      caughtUp() {
        if (performance.now() < progressAtMs) return;
        progressAtMs = performance.now() + PROGRESS_WALL_MS;
        folder?.flush();
        onProgress?.(checker.progress());
      },
    });
    const interrupt = () => cluster.interrupt();
    if (signal?.aborted) interrupt();
    signal?.addEventListener("abort", interrupt);
    await cluster.begin().catch((error) => cluster.fail(error));
    await cluster.finish().finally(() => signal?.removeEventListener("abort", interrupt));
  } finally {
    folder?.close();
    await ground.close();
  }
  const summary = checker.summary({ wallMs: Math.round(performance.now() - startedMs) });
  folder?.finish(summary, checker.jobRuntimeCsv());
  return summary;
}

async function refuseUnrunnable(
  scenario: Scenario,
  { speed = 1, nats, isolate }: LiveControls,
): Promise<void> {
  if (!(speed > 0 && Number.isFinite(speed))) throw new InputError("the speed must be a number above 0");
  if (isolate && scenario.nodes.length > MOST_ISOLATED_NODES) {
    throw new InputError(
      `--isolate starts a process for each node, and takes at most ${MOST_ISOLATED_NODES}`,
    );
  }
  if (nats && scenario.faults.some((fault) => "target" in fault && fault.target === "nats")) {
    throw new InputError("a fault hits `nats`, and faults hit only what the run started. Leave out --nats");
  }
  if (scenario.policy !== "planned" && scenario.policy !== "hadoop") {
    const { loadPolicy } = await import("../../rm/policies/load.ts");
    await loadPolicy(scenario.policy);
  }
}
