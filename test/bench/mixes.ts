/** What shows on workloads that nobody tuned to. */
import { groupBy } from "../../shared/group-by.ts";
import { scenarioFile, timed } from "./command.ts";
import { median } from "./median.ts";
import { preemptionTotals } from "./preemption-totals.ts";
import { randomMix } from "./random-mixes.ts";
import { range } from "./spread.ts";
import { factor, printTable, verdict, whole } from "./table.ts";

const TIMED_MIXES = 60;
const COUNTED_MIXES = 1000;

const secondsOf = async (mix) => (await timed(["sim", scenarioFile(mix)])).seconds;

export async function mixGrowth() {
  const timings = [];
  for (const seed of range(TIMED_MIXES, (index) => index + 1)) {
    const [usual, large] = [1, 10].map((scale) => randomMix(seed, scale));
    const [before, seconds] = [await secondsOf(usual), await secondsOf(large)];
    const settings = `${usual.policy}, ${usual.scheduler.type}`;
    timings.push({ settings, seed, seconds, growth: seconds / before });
  }
  const rows = [...groupBy(timings, ({ settings }) => settings)].map(([settings, runs]) => {
    const worst = runs.reduce((a, b) => (b.growth > a.growth ? b : a));
    return [
      settings,
      runs.length,
      factor(median(runs.map(({ growth }) => growth))),
      `${factor(worst.growth)}, ${worst.seconds.toFixed(1)} s, seed ${worst.seed}`,
      verdict(worst.growth <= 13),
    ];
  });
  printTable("Random mixes at ten times the size", ["Settings", "Mixes", "Median", "Worst", ""], rows.sort());
}

export async function mixKills() {
  const planned = range(COUNTED_MIXES, (index) => randomMix(index + 1, 1)).filter(
    ({ policy }) => policy === "planned",
  );
  const rows = [];
  for (const withinQueue of [false, true]) {
    const mixes = planned.filter(({ preemption }) => preemption.withinQueue === withinQueue);
    const { taken, useless, runsWithUseless } = await preemptionTotals(
      mixes.map((scenario) => ({ scenario })),
    );
    rows.push([withinQueue, ...[mixes.length, taken, useless, runsWithUseless].map(whole)]);
  }
  printTable(
    "Random mixes under planned",
    ["withinQueue", "Mixes", "Taken", "Useless", "Mixes with any"],
    rows,
  );
}
