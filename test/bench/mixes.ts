/** What shows on workloads that nobody tuned to. */
import { groupBy } from "../../shared/group-by.ts";
import { scenarioFile, timed } from "./command.ts";
import { median } from "./median.ts";
import { preemptionTotals } from "./preemption-totals.ts";
import { crowdedMix, randomMix } from "./random-mixes.ts";
import { range } from "./spread.ts";
import { factor, printTable, verdict, whole } from "./table.ts";

const TIMED_MIXES = 60;
const COUNTED_MIXES = 1000;
/** Found by timing the first 1,000 seeds as they are drawn, and 90 of them crowded. */
const WORST = { drawn: [97, 435, 567], crowded: [49, 433, 515, 527] };

const secondsOf = async (mix) => (await timed(["sim", scenarioFile(mix)])).seconds;

async function growthOf(mixOf, seed) {
  const [usual, large] = [1, 10].map((scale) => mixOf(seed, scale));
  const [before, seconds] = [await secondsOf(usual), await secondsOf(large)];
  return { settings: `${usual.policy}, ${usual.scheduler.type}`, seed, seconds, growth: seconds / before };
}

export async function mixGrowth() {
  const timings = [];
  for (let seed = 1; seed <= TIMED_MIXES; seed++) timings.push(await growthOf(randomMix, seed));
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

export async function worstMixes() {
  const rows = [];
  for (const [kind, mixOf] of Object.entries({ drawn: randomMix, crowded: crowdedMix })) {
    for (const seed of WORST[kind]) {
      const { settings, seconds, growth } = await growthOf(mixOf, seed);
      rows.push([
        `${seed}, ${kind}`,
        settings,
        `${seconds.toFixed(1)} s`,
        factor(growth),
        verdict(growth <= 13),
      ]);
    }
  }
  printTable("The worst mixes known", ["Seed", "Settings", "At ten times", "Growth", ""], rows);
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
