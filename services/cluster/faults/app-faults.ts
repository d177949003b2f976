/** What befalls apps and their containers. */
import { RM } from "../../../shared/protocol/ids.ts";
import type { Action, Cause, Scene } from "./scene.ts";

export function killApp(
  { roster, caller, announce }: Scene,
  { target }: Action<"killApp">,
  cause: Cause,
): void {
  announce("killApp", target, roster.addresses(target, cause));
  for (const applicationId of roster.apps(target, cause)) {
    caller.call(RM, "forceKillApplication", { applicationId, diagnostics: "killed by a fault" });
  }
}

export function crash(
  { roster, stage, caller, announce }: Scene,
  { exit }: Action<"crash">,
  cause: Cause,
): void {
  if (!cause || !("container" in cause)) return;
  const nm = roster.nmOf(cause);
  if (!nm || !stage.isUp(nm)) return;
  announce("crash", cause.container, [nm]);
  caller.call(nm, "crashContainer", { containerId: cause.container, exitStatus: exit });
}

export function preempt({ roster, caller, announce }: Scene, action: Action<"preempt">, cause: Cause): void {
  const { target, count, am, graceMs, contract, cancelAfterMs } = action;
  const terms = { graceMs, contract, cancelAfterMs };
  if (target) {
    announce("preempt", target, roster.addresses(target, cause));
    for (const applicationId of roster.apps(target, cause)) {
      caller.call(RM, "preemptContainers", { applicationId, count, am, ...terms });
    }
  } else if (cause && "container" in cause) {
    announce("preempt", cause.container, []);
    caller.call(RM, "preemptContainers", { containerIds: [cause.container], ...terms });
  }
}
