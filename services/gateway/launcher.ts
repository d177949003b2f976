/** Gives a command what only its NM can: the node's host and, for an AM, its own attempt's token. */
import type { Address } from "../../shared/protocol/ids.ts";
import type { CommandWork } from "../../shared/protocol/work.ts";
import type { Launch, Launcher } from "../../shared/runtime/actor.ts";
import { CommandLauncher, type CommandOptions } from "../../shared/runtime/launchers/command.ts";
import { hostOf } from "./hosts.ts";
import { APP_KEY_VARIABLE } from "./submission.ts";
import { withToken } from "./token-file.ts";
import { amToken } from "./tokens.ts";

function onNode(work: CommandWork, attempt: Address, nm: Address): CommandWork {
  const { [APP_KEY_VARIABLE]: appKey, ...given } = work.environment;
  const environment = { ...given, NM_HOST: hostOf(nm) };
  if (!appKey) return { ...work, environment };
  const file = work.credentials ? Buffer.from(work.credentials, "base64") : undefined;
  const credentials = withToken(amToken(Buffer.from(appKey, "base64"), attempt), file).toString("base64");
  return { ...work, environment, credentials };
}

export function yarnLauncher({ node, ...options }: CommandOptions & { node: Address }): Launcher {
  return new CommandLauncher(options, (work: CommandWork, { attempt }: Launch) =>
    onNode(work, attempt, node),
  );
}
