import type { ProcessEvent, Stamp } from "../../shared/protocol/events.ts";
import { ExitStatus } from "../../shared/protocol/exit-status.ts";
import type { Request } from "../../shared/protocol/messages.ts";
import type { Container, ContainerStatus } from "../../shared/protocol/records.ts";
import type { Work } from "../../shared/protocol/work.ts";
import type { NmContainerState } from "./container-lifecycle.ts";
import type { EmulatedTask } from "./emulated-task.ts";

/** What tells a retry from a new request. */
export type RequestId = Pick<Request, "from" | "life" | "n">;

/** An NM's record of one container. */
export interface NodeContainer {
  readonly id: string;
  state: NmContainerState;
  readonly grant: Container;
  readonly work: Work;
  readonly startedBy: RequestId;
  /** Set by the first ending, be it a kill or the process's own exit. */
  ending: ContainerStatus | undefined;
  task: EmulatedTask | undefined;
}

export function completion(containerId: string, exitStatus: number, diagnostics: string): ContainerStatus {
  return { containerId, state: "COMPLETE", exitStatus, diagnostics };
}

export function statusOf({ id, state, ending, task }: NodeContainer): ContainerStatus {
  if (state === "DONE" && ending) return ending;
  const suspended = task?.clock.phase === "saving" || task?.clock.phase === "suspended" || undefined;
  return { containerId: id, state: "RUNNING", exitStatus: ExitStatus.INVALID, diagnostics: "", suspended };
}

export function processEvent(
  { id, grant, work }: NodeContainer,
  state: ProcessEvent["state"],
  progressMs: number | undefined,
): ProcessEvent & Stamp {
  return {
    type: "process",
    container: id,
    app: grant.containerToken.app,
    node: grant.nodeId,
    memory: grant.resource.memory,
    vcores: grant.resource.vcores,
    state,
    task: work.kind === "task" ? work.task : undefined,
    progressMs,
    overheadMs: undefined,
    exit: undefined,
    t: 0,
    actor: "",
    life: 0,
    seq: 0,
  };
}
