import "./bundle.ts";
import { runScenario } from "../../services/cluster/live/run.ts";
import { parseScenario } from "../../shared/scenario/load.ts";

/** Runs a plain scenario as real processes. `of(type)` gives the events of one type. */
export async function runLive(plain: object, { onEvent, ...controls } = {}) {
  const events = [];
  const summary = await runScenario(parseScenario(plain), {
    ...controls,
    onEvent(event) {
      events.push(event);
      onEvent?.(event);
    },
  });
  return { summary, events, of: (type) => events.filter((event) => event.type === type) };
}

/** What a run that went well says of itself. A failure then shows why. */
export const CLEAN = { verdict: "pass", violations: [], missing: [], unfired: [] };

/** A holds all of ten 10 GB nodes, and then B wants its half. */
export const base = (onPreempt, at = "30s") => ({
  name: "base",
  cluster: { nodes: "10x10GB" },
  scheduler: { queues: { a: { capacity: 50 }, b: { capacity: 50 } } },
  apps: [
    {
      name: "A",
      queue: "a",
      am: { onPreempt },
      tasks: [{ count: 99, duration: "forever", checkpoint: { save: "1s", restore: "1s" } }],
    },
    {
      name: "B",
      queue: "b",
      at,
      am: { unmanaged: true },
      tasks: [{ count: 50, duration: "forever" }],
    },
  ],
});
