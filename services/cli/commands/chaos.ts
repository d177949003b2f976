import type { Command } from "commander";
import { exitWith, interruption } from "../exit.ts";
import {
  commaList,
  integerIn,
  type JobsFlag,
  jobsOption,
  positiveNumber,
  type ScenarioFlags,
  scenarioInput,
  scenarioWords,
  withExamples,
  withScenarioFlags,
} from "../flags.ts";
import { runFolderFor } from "../run-folder.ts";
import { printResult } from "../terminal.ts";

interface ChaosFlags extends ScenarioFlags, JobsFlag {
  seeds: number;
  failOn?: string[];
  live?: boolean;
  speed?: number;
  bail?: boolean;
}

export function register(program: Command): void {
  const command = program.command("chaos").description("run random fault schedules, and shrink what fails");
  withScenarioFlags(command, "where failures are saved, new or empty (default: runs/chaos-N)")
    .option("--seeds <n>", "how many schedules to run, from --seed on", integerIn(1), 1000)
    .option("--fail-on <findings>", "findings that count as failures, such as loop,starvation", commaList)
    .option("--bail", "stop at the first failure")
    .addOption(jobsOption("runs"))
    .option("--live", "run real processes over NATS")
    .option(
      "--speed <n>",
      "with --live, scenario time for each unit of wall time (default: 20)",
      positiveNumber,
    )
    .action(chaos);
  withExamples(
    command,
    "usurp chaos --seeds 10000",
    "usurp chaos rebalance --seeds 200",
    "usurp chaos --set policy=./mine.js --fail-on loop",
    "usurp chaos --live --seeds 10",
  );
}

async function chaos(argument: string | undefined, flags: ChaosFlags): Promise<void> {
  const { searchChaos } = await import("../../chaos/search.ts");
  const { renderChaos, withChaosProgress, withReplays } = await import("../chaos-report.ts");
  const { seeds, failOn, live, speed, jobs, bail, out = runFolderFor("chaos") } = flags;
  const options = { ...scenarioInput(argument, flags), seeds, failOn, live, speed, jobs, bail, out };
  const result = await withChaosProgress(seeds, (onProgress) =>
    searchChaos({ ...options, onProgress, signal: interruption() }),
  );
  const words = [
    ...scenarioWords(argument, { ...flags, seed: undefined }),
    ...(failOn ? [`--fail-on=${failOn.join()}`] : []),
    ...(live ? ["--live"] : []),
    ...(speed ? [`--speed=${speed}`] : []),
  ];
  printResult(flags, withReplays(result, words), renderChaos);
  exitWith(result.verdict);
}
