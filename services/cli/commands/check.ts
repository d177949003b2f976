import type { Command } from "commander";
import { exitWith } from "../exit.ts";
import { type JsonFlag, jsonOption, withExamples } from "../flags.ts";
import { printResult } from "../terminal.ts";

export function register(program: Command): void {
  const command = program
    .command("check")
    .description("check a saved run again, from its event log")
    .argument("<run>", "a run folder")
    .addOption(jsonOption())
    .action(check);
  withExamples(command, "usurp check runs/rebalance-1");
}

async function check(folder: string, flags: JsonFlag): Promise<void> {
  const { checkRun } = await import("../../api/check.ts");
  const { renderSummary } = await import("../summary.ts");
  const summary = await checkRun(folder);
  printResult(flags, summary, () => renderSummary(summary, { folder }));
  exitWith(summary.verdict);
}
