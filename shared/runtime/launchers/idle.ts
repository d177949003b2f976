import type { Launcher } from "../actor.ts";

const EXIT_TERMINATED = 143;

/** For a cluster that may run no command: each holds its container, doing nothing, until it is killed. */
export function idleLauncher(): Launcher {
  const running = new Map<string, (code: number) => void>();
  return {
    launch: ({ id }, exited) => void running.set(id, exited),
    attach: (id, exited) => (running.has(id) ? void running.set(id, exited) : exited(EXIT_TERMINATED)),
    kill(id) {
      const exited = running.get(id);
      running.delete(id);
      exited?.(EXIT_TERMINATED);
    },
  };
}
