import type { Command } from "commander";
import type { ShippedScenario } from "../../../shared/scenario/load.ts";
import { type JsonFlag, jsonOption } from "../flags.ts";
import { ownCommand } from "../own-command.ts";
import { table } from "../table.ts";
import { colors, printResult } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("scenarios")
    .description("list the shipped scenarios")
    .addOption(jsonOption())
    .action(async (flags: JsonFlag) => {
      const { shippedScenarios } = await import("../../../shared/scenario/load.ts");
      printResult(flags, await shippedScenarios(), render);
    });
}

function render(scenarios: readonly ShippedScenario[]): string[] {
  const rows = scenarios
    .toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))
    .map(({ name, description }) => [{ text: name, color: colors.bold }, description ?? ""]);
  return [
    ...table(["", ""], rows),
    "",
    `Start with \`${ownCommand()} sim rebalance\`. Add --set policy=hadoop to see what Hadoop does.`,
  ];
}
