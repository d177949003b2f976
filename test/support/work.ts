/** Work is counted, and never timed. */
import { expect } from "vitest";
import { simulate } from "./sim.ts";

/** Simulates with a method replaced. A spy would keep the arguments of millions of calls. */
export async function patched(prototype, name, replace, scenario) {
  const original = prototype[name];
  prototype[name] = replace(original);
  try {
    return await simulate(scenario);
  } finally {
    prototype[name] = original;
  }
}

/** Simulates, and adds how many `calls` the method had. */
export async function counted(prototype, name, scenario) {
  let calls = 0;
  const counting = (original) =>
    function (...given) {
      calls++;
      return original.apply(this, given);
    };
  const run = await patched(prototype, name, counting, scenario);
  return { ...run, calls };
}

/** How many times more often the method is called in a scenario four times as large. */
export async function growthOf(prototype, name, scenarioOf) {
  const callsAt = async (scale) => {
    const { summary, calls } = await counted(prototype, name, scenarioOf(scale));
    expect(summary.apps.succeeded).toBe(summary.apps.submitted);
    return calls;
  };
  const small = await callsAt(1);
  return (await callsAt(4)) / small;
}
