import { ExitStatus } from "../../../../shared/protocol/exit-status.ts";
import type { ContainerSpan } from "../../view.ts";

const ENDINGS: Record<number, string> = {
  [ExitStatus.SUCCESS]: "finished",
  [ExitStatus.ABORTED]: "released or lost",
  [ExitStatus.PREEMPTED]: "killed",
  [ExitStatus.KILLED_BY_APPMASTER]: "stopped by its AM",
  [ExitStatus.KILLED_BY_RESOURCEMANAGER]: "ended by the RM",
  [ExitStatus.KILLED_AFTER_APP_COMPLETION]: "ended with its app",
};

/** How a container ended, in a word or two. */
export function endingOf({ exit, warned }: ContainerSpan): string {
  if (exit === undefined) return "running";
  return warned?.outcome ?? ENDINGS[exit] ?? `exited with ${exit}`;
}
