import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { type JsonFlag, jsonOption, withExamples } from "../flags.ts";
import { printResult } from "../terminal.ts";

export function register(program: Command): void {
  const command = program
    .command("report")
    .description("write a saved run as one self-contained HTML page")
    .argument("<run>", "a run folder")
    .option("--html <file>", "where the page goes (default: report.html in the run folder)")
    .addOption(jsonOption())
    .action(async (folder: string, flags: JsonFlag & { html?: string }) => {
      const { report } = await import("../../api/report.ts");
      printResult(flags, await report(folder, flags.html), ({ file }) => `Open ${pathToFileURL(file)}`);
    });
  withExamples(
    command,
    "usurp report runs/rebalance-1",
    "usurp report runs/rebalance-1 --html rebalance.html",
  );
}
