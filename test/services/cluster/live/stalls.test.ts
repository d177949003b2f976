/** A machine that is overloaded, or put to sleep, stalls processes without any fault saying so. */
import { expect, test } from "vitest";
import { CLEAN, runLive } from "../../../support/live.ts";
import { descendants } from "../../../support/processes.ts";

/** At this speed a run counts as settled after 2 s of quiet. */
const SPEED = 50;
const STALL_WALL_MS = 3000;

const STALLS = {
  "every other process": (resume) => setTimeout(resume, STALL_WALL_MS),
  "the runner too": (resume) => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, STALL_WALL_MS);
    resume();
  },
};

function runStalled(stall) {
  const onEvent = ({ type, state }) => {
    if (type !== "app" || state !== "RUNNING") return;
    const cluster = descendants(process.pid).filter(({ pid }) => signal(pid, "SIGSTOP"));
    stall(() => {
      for (const { pid } of cluster) signal(pid, "SIGCONT");
    });
  };
  const scenario = { cluster: { nodes: "1x2GB" }, apps: [{ tasks: [{ count: 6, duration: "5s" }] }] };
  return runLive(scenario, { speed: SPEED, onEvent });
}

/** The `ps` that listed them has ended. */
function signal(pid, name) {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

test.each(Object.entries(STALLS))("a stall of %s does not end a run that has work left", async (_, stall) => {
  const { summary } = await runStalled(stall);
  expect(summary).toMatchObject({ ...CLEAN, endReason: "finished", tasks: { done: 6 } });
  expect(summary.maxLagMs).toBeGreaterThan(2000 * SPEED);
});
