import { simulate } from "../../../../support/sim.ts";

export const TUNED = { terminationFactor: 1, totalPerRound: 1, deadZone: 0 };

export const forever = (count, more = {}) => ({ count, duration: "forever", ...more });
export const unmanaged = (name, queue, at, tasks, more = {}) => ({
  name,
  queue,
  at,
  am: { unmanaged: true },
  tasks,
  ...more,
});

/** Simulates under `policy: hadoop`, by default on ten 10 GB nodes with the equal queues a and b. */
export async function run({ scheduler, ...rest }) {
  const { summary, events } = await simulate({
    policy: "hadoop",
    until: "2m",
    cluster: { nodes: "10x10GB" },
    defaults: { onPreempt: "ignore" },
    scheduler: { queues: { a: {}, b: {} }, ...scheduler },
    ...rest,
  });
  if (summary.verdict !== "pass") throw new Error(JSON.stringify(summary.violations));
  const all = (match) =>
    events.filter((event) => Object.entries(match).every(([key, value]) => event[key] === value));
  return {
    summary,
    all,
    gb: (job) => summary.jobs[job].usedMb / 1024,
    kills: all({ type: "container", exit: -102 }),
    grants: (name) => all({ type: "container", to: "ALLOCATED", name }),
  };
}
