import { simulate } from "../../services/api/simulate.ts";

/** Simulates each input, which must pass, and adds up what preemption did. */
export async function preemptionTotals(inputs, set = {}) {
  const sum = { taken: 0, useless: 0, runsWithUseless: 0, starved: 0, lost: 0, jobSeconds: 0 };
  for (const input of inputs) {
    const { preemption, starvedGbSeconds, jobMs, verdict } = await simulate({ ...input, set });
    if (verdict !== "pass") throw new Error(`The verdict is ${verdict} with ${JSON.stringify(set)}`);
    sum.taken += preemption.killed + preemption.yielded;
    sum.useless += preemption.useless;
    if (preemption.useless > 0) sum.runsWithUseless++;
    sum.starved += starvedGbSeconds;
    sum.lost += preemption.lostGbSeconds;
    sum.jobSeconds += jobMs.mean / 1000 / inputs.length;
  }
  return sum;
}
