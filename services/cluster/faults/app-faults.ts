/** What befalls apps and their containers. */
import { RM } from "../../../shared/protocol/ids.ts";
import type { RequestBody } from "../../../shared/protocol/messages.ts";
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
  const { target, am, graceMs, contract, cancelAfterMs } = action;
  const count = Math.min(action.count, Number.MAX_SAFE_INTEGER);
  const take = (victims: RequestBody<"preemptContainers">) =>
    caller.call(RM, "preemptContainers", { ...victims, graceMs, contract, cancelAfterMs });
  if (!target) {
    if (!cause || !("container" in cause)) return;
    announce("preempt", cause.container, []);
    take({ containerIds: [cause.container] });
    return;
  }
  announce("preempt", target, roster.addresses(target, cause));
  if (count === 0) return;
  if (target.startsWith("am")) {
    for (const applicationId of roster.apps(target, cause)) take({ applicationId, count, am });
    return;
  }
  const nodes = roster.nodes(target, cause);
  const containers = roster.containersOn(nodes);
  for (const node of nodes) {
    const victims = containers.get(node)?.filter((container) => container.am === am) ?? [];
    take({ containerIds: victims.slice(0, count).map(({ container }) => container) });
  }
}
