import type { Command } from "commander";
import { type JsonFlag, jsonOption, pairs, withExamples } from "../flags.ts";
import { printResult } from "../terminal.ts";

interface ConfigFlags extends JsonFlag {
  nodes?: string;
  set?: Record<string, string>;
}

export function register(program: Command): void {
  const command = program
    .command("config")
    .description("show how Hadoop files are understood")
    .argument(
      "<path...>",
      "a Hadoop configuration folder, or its XML files; and at most one scenario's YAML file",
    )
    .option("--nodes <spec>", "a cluster such as 600x32GB, to work out shares that depend on its size")
    .option("--set <key=value>", "a scenario key or a yarn.* key; repeatable", pairs)
    .addOption(jsonOption())
    .action(async (paths: string[], flags: ConfigFlags) => {
      const { describeConfiguration } = await import("../../api/config.ts");
      const { renderConfiguration } = await import("../configuration.ts");
      const scenario = paths.find((path) => /\.ya?ml$/i.test(path));
      const hadoopConf = paths.filter((path) => path !== scenario);
      const report = await describeConfiguration({
        scenario,
        hadoopConf,
        nodes: flags.nodes,
        set: flags.set,
      });
      printResult(flags, report, renderConfiguration);
    });
  withExamples(
    command,
    "usurp config /etc/hadoop/conf",
    "usurp config yarn-site.xml fair-scheduler.xml --json",
  );
}
