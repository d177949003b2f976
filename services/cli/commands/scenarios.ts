import type { Command } from "commander";
import { type JsonFlag, jsonOption } from "../flags.ts";
import { table } from "../table.ts";
import { colors, printResult } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("scenarios")
    .description("list the shipped scenarios")
    .addOption(jsonOption())
    .action(async (flags: JsonFlag) => {
      const { shippedScenarios } = await import("../../../shared/scenario/load.ts");
      printResult(flags, await shippedScenarios(), (scenarios) =>
        table(
          ["", ""],
          scenarios.map(({ name, description }) => [{ text: name, color: colors.bold }, description ?? ""]),
        ),
      );
    });
}
