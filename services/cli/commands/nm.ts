import { type Command, InvalidArgumentError } from "commander";
import { parseMemory } from "../../../shared/scenario/units.ts";
import { integerIn, withExamples } from "../flags.ts";
import { playRole, type RoleFlags, withRoleFlags } from "../role.ts";

interface NmFlags extends RoleFlags {
  count: number;
  memory?: number;
  vcores?: number;
  rack?: string;
  label?: string;
}

function memorySize(text: string): number {
  const mb = parseMemory(text);
  if (mb && Number.isFinite(mb)) return mb;
  throw new InvalidArgumentError("Give a size such as 32GB.");
}

export function register(program: Command): void {
  const command = program
    .command("nm")
    .description("be a NodeManager of a cluster that is up")
    .option("--count <n>", "how many nodes to be", integerIn(1, 100_000), 1)
    .optionsGroup("A node of its own (without these, one of the scenario's, or a copy of its last):")
    .option("--memory <size>", "such as 32GB", memorySize)
    .option("--vcores <n>", "(default: one for each GB)", integerIn(1))
    .option("--rack <name>", "its rack")
    .option("--label <name>", "its node label")
    .optionsGroup("Options:");
  withRoleFlags(command).action((flags: NmFlags) => {
    const { count, memory, vcores, rack, label } = flags;
    return playRole({ role: "nm", count, shape: { memory, vcores, rack, label } }, flags);
  });
  withExamples(
    command,
    "usurp nm --nats nats://nats.internal:4222 --count 100",
    "usurp nm --nats nats://nats.internal:4222 --name big --memory 512GB --vcores 64",
  );
}
