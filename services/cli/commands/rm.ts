import type { Command } from "commander";
import { withExamples } from "../flags.ts";
import { playRole, type RoleFlags, withRoleFlags } from "../role.ts";

export function register(program: Command): void {
  const command = program.command("rm").description("be a ResourceManager of a cluster that is up");
  withRoleFlags(command).action((flags: RoleFlags) => playRole({ role: "rm" }, flags));
  withExamples(command, "usurp rm --nats tls://nats.internal:4222 --creds usurp.creds");
}
