import type { Command } from "commander";
import { formatDuration } from "../../../shared/format/units.ts";
import { pairs, withExamples } from "../flags.ts";
import { printResult, safe } from "../terminal.ts";
import { askUp, type UpFlags, withUpFlags } from "../up-client.ts";

export function register(program: Command): void {
  const command = program
    .command("fault")
    .description("inject a fault into a cluster that is up")
    .argument("<do>", "kill, pause, partition, network, preempt, or another `do` of a scenario's faults")
    .argument("[words...]", "its targets (rm, rm:2, nm:NODE, am:APP, nats), and its other keys as KEY=VALUE");
  withUpFlags(command).action(fault);
  withExamples(
    command,
    "usurp fault kill rm restartAfter=5s",
    "usurp fault partition nm:n1 nm:n2 for=30s",
    "usurp fault network drop=0.05 delay=500ms for=1m",
    "usurp fault preempt am:etl count=10 grace=5s",
  );
}

/** An app's name can hold an equals sign too, but a key holds no colon. */
const isKey = (word: string) => /^\w+=/.test(word);

async function fault(action: string, words: string[], flags: UpFlags): Promise<void> {
  const { parseYaml } = await import("../../../shared/scenario/yaml-file.ts");
  const keys = words.filter(isKey).flatMap((word) => Object.entries(pairs(word)));
  const { value } = parseYaml(keys.map((pair) => pair.join(": ")).join("\n") || "{}", "fault");
  const targets = words.filter((word) => !isKey(word));
  const target = targets.length > 1 ? targets : targets[0];
  const result = await askUp<{ atMs: number }>(flags, "faults", { target, ...value, do: action });
  printResult(flags, result, ({ atMs }) =>
    safe(`${[action, ...targets].join(" ")} at ${formatDuration(atMs)}`),
  );
}
