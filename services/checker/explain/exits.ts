import { ExitStatus } from "../../../shared/protocol/exit-status.ts";
import type { Ending } from "../books/accounts.ts";

const MEANINGS = new Map<number | undefined, string>([
  [ExitStatus.SUCCESS, "its process finished"],
  [ExitStatus.ABORTED, "its attempt had ended, or its node was lost"],
  [ExitStatus.PREEMPTED, "it was preempted"],
  [ExitStatus.KILLED_BY_APPMASTER, "its AM stopped it"],
  [ExitStatus.KILLED_BY_RESOURCEMANAGER, "the RM had it killed"],
  [ExitStatus.KILLED_AFTER_APP_COMPLETION, "its app had ended"],
]);

export function describeExit({ state, exit }: Ending): string {
  const meaning =
    state === "RELEASED"
      ? "its AM released it"
      : state === "EXPIRED"
        ? "its AM did not start it in time"
        : (MEANINGS.get(exit) ?? "its process failed");
  return `${meaning} (exit ${exit})`;
}
