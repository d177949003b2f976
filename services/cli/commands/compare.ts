import { type Command, InvalidArgumentError } from "commander";
import { ownValue } from "../../../shared/own-value.ts";
import { InputError } from "../../../shared/scenario/input-error.ts";
import type { Comparison } from "../../api/compare.ts";
import { exitWith, interruption } from "../exit.ts";
import {
  type JobsFlag,
  jobsOption,
  pairs,
  type ScenarioFlags,
  scenarioInput,
  scenarioWords,
  withExamples,
  withScenarioFlags,
} from "../flags.ts";
import { note, printResult } from "../terminal.ts";

type Vary = Record<string, string[]>;

interface CompareFlags extends ScenarioFlags, JobsFlag {
  vary?: Vary;
  html?: string;
}

export function register(program: Command): void {
  const command = program.command("compare").description("put several settings, or saved runs, side by side");
  withScenarioFlags(command, "write a run folder for each combination in here")
    .argument("[runs...]", "without --vary: more run folders, to compare with the first")
    .option("--vary <key=a,b>", "the values to try for a --set key, or for hadoop; repeatable", varying)
    .option("--html <file>", "also write the comparison as one page")
    .addOption(jobsOption("simulations"))
    .action(run);
  withExamples(
    command,
    "usurp compare rebalance --vary policy=planned,hadoop",
    "usurp compare --vary hadoop=conf,conf-new --trace apps.json --nodes 600x32GB",
    "usurp compare runs/before runs/after",
  );
}

/** A comma inside brackets or braces belongs to its value. */
const VALUE = /(?:\[[^\]]*\]|\{[^}]*\}|[^,])+/g;

function varying(text: string, earlier: Vary = {}): Vary {
  const [key = "", list = ""] = Object.entries(pairs(text))[0] ?? [];
  const values = (list.match(VALUE) ?? []).map((value) => value.trim()).filter(Boolean);
  if (values.length === 0) throw new InvalidArgumentError("Write it as KEY=A,B.");
  const before = ownValue(earlier, key) ?? [];
  return { ...earlier, [key]: [...before, ...values] };
}

async function run(first: string | undefined, more: string[], flags: CompareFlags): Promise<void> {
  const comparison = await comparisonOf(first, more, flags);
  const { renderComparison } = await import("./compare-table.ts");
  if (!flags.json) {
    const notes = [
      ...comparison.runs.map(({ summary }) => summary),
      ...comparison.probes.map(({ probe }) => probe),
    ];
    for (const text of new Set(notes.flatMap((result) => result.notes))) note(text);
  }
  printResult(flags, comparison, renderComparison);
  exitWith(comparison.verdict);
  if (flags.html === undefined) return;
  const [one] = comparison.runs;
  if (!one) throw new InputError("--html needs a workload: a probe has no page");
  const { writeComparePage } = await import("../../web/pages.ts");
  await writeComparePage(flags.html, { title: one.summary.name, runs: comparison.runs });
}

async function comparisonOf(
  first: string | undefined,
  more: string[],
  flags: CompareFlags,
): Promise<Comparison> {
  const { compare, compareRuns } = await import("../../api/compare.ts");
  const { withProgress } = await import("../progress.ts");
  const { vary, out, jobs } = flags;
  if (first === undefined || more.length === 0) {
    const options = { ...scenarioInput(first, flags), vary: vary ?? {}, out, jobs, signal: interruption() };
    (await import("../../cluster/tune-v8.ts")).tuneV8();
    return withProgress((onProgress) => compare({ ...options, onProgress }));
  }
  if (vary || out || scenarioWords(undefined, flags).length > 0) {
    throw new InputError(
      "saved runs are compared as they are. To change settings, give one scenario and --vary",
    );
  }
  return compareRuns([first, ...more]);
}
