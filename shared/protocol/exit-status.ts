/** YARN's ContainerExitStatus. A positive status is the process's own exit code. */
export const ExitStatus = {
  SUCCESS: 0,
  INVALID: -1000,
  ABORTED: -100,
  DISKS_FAILED: -101,
  PREEMPTED: -102,
  KILLED_BY_APPMASTER: -105,
  KILLED_BY_RESOURCEMANAGER: -106,
  KILLED_AFTER_APP_COMPLETION: -107,
} as const;

/** Whether the cluster, not the app, ended the container. Such an ending uses up no retry (YARN-2074). */
export function isBlameless(status: number): boolean {
  return (
    status === ExitStatus.ABORTED ||
    status === ExitStatus.DISKS_FAILED ||
    status === ExitStatus.PREEMPTED ||
    status === ExitStatus.KILLED_BY_RESOURCEMANAGER
  );
}
