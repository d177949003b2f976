import type { Command } from "commander";
import { positiveNumber, repeated, withExamples, withScenarioFlags } from "../flags.ts";
import { logLevelOption, withNatsCredentials } from "../nats-flags.ts";
import { clusterOption } from "../role.ts";
import type { UpCommandFlags } from "../up.ts";
import { portOption } from "../up-client.ts";

export function register(program: Command): void {
  const command = program
    .command("up")
    .description("keep a cluster up, with a dashboard and YARN's REST API");
  withScenarioFlags(command, "the run folder, new or empty (default: runs/NAME-N)")
    .addOption(portOption("for the dashboard and the REST API; 0 picks a free one"))
    .option("--host <address>", "where that port is opened. It asks for no password", "127.0.0.1")
    .option("--allow-host <name>", "a further host name that the dashboard answers to; repeatable", repeated)
    .option("--speed <n>", "scenario seconds for each real second", positiveNumber, 1)
    .option("--isolate", "give every actor a process of its own; at most 500 nodes")
    .option("--hadoop", "serve Hadoop's own RPC too, for `yarn`, Spark and the like")
    .option("--allow-exec", "with --hadoop, run the commands that its clients submit")
    .option("--nats <url>", "use this NATS server, not a private one; or several, with commas")
    .option("--remote", "start no RM or NM, and wait for `usurp rm` and `usurp nm` to join")
    .option("--rotate-mb <n>", "the size at which the event log starts afresh", positiveNumber, 256)
    .addOption(clusterOption())
    .addOption(logLevelOption("for each process's log in the run folder"));
  withNatsCredentials(command).action(async (argument: string | undefined, flags: UpCommandFlags) => {
    const { up } = await import("../up.ts");
    await up(argument, flags);
  });
  withExamples(
    command,
    "usurp up rebalance",
    "usurp up --hadoop-conf /etc/hadoop/conf --nodes 20x32GB",
    "usurp up rebalance --remote --nats nats://nats.internal:4222",
  );
}
