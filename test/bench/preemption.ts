/** How well each policy preempts. Every figure is simulated, so it is the same on any machine. */
import { FB_2009, mixedSizes } from "./inputs.ts";
import { preemptionTotals } from "./preemption-totals.ts";
import { range } from "./spread.ts";
import { printTable, verdict, whole } from "./table.ts";

const POLICIES = {
  "Hadoop's defaults": { policy: "hadoop" },
  "Hadoop tuned": {
    policy: "hadoop",
    "preemption.hadoop.terminationFactor": "1",
    "preemption.hadoop.totalPerRound": "1",
    "preemption.hadoop.deadZone": "0",
  },
  planned: { policy: "planned" },
};
const CHOICES = ["ignore", "release", "checkpoint", "adaptive"];
const CHECKPOINTS = { "defaults.checkpoint.save": "2s", "defaults.checkpoint.restore": "1s" };

async function compare(title, inputs) {
  const results = {};
  for (const [policy, set] of Object.entries(POLICIES)) {
    results[policy] = {};
    for (const choice of CHOICES) {
      results[policy][choice] = await preemptionTotals(inputs, {
        ...set,
        ...CHECKPOINTS,
        "defaults.onPreempt": choice,
      });
    }
  }
  const rows = Object.entries(results).flatMap(([policy, byChoice]) =>
    Object.entries(byChoice).map(([choice, { taken, useless, starved, lost, jobSeconds }]) => [
      policy,
      choice,
      ...[taken, useless, starved, lost, jobSeconds].map(whole),
    ]),
  );
  printTable(
    title,
    ["Policy", "onPreempt", "Taken", "Useless", "Starved GB·s", "Lost GB·s", "Mean app s"],
    rows,
  );
  return results;
}

export async function mixed() {
  await judge("Mixed sizes, short tasks", 1);
  await judge("Mixed sizes, tasks five times as long", 5);
}

async function judge(title, stretch) {
  const seeds = range(10, (index) => ({ scenario: mixedSizes(index + 1, stretch) }));
  const { planned, "Hadoop tuned": tuned, "Hadoop's defaults": defaults } = await compare(title, seeds);
  const goals = [
    ["Useless kills, with any onPreempt", Math.max(...CHOICES.map((choice) => planned[choice].useless)), 0],
    ["Starved, against the defaults", planned.ignore.starved / defaults.ignore.starved, 0.5],
    ["Starved, against tuned", planned.ignore.starved / tuned.ignore.starved, 0.7],
    ["Lost, against tuned", planned.ignore.lost / tuned.ignore.lost, 1],
    ["Lost with adaptive, against tuned with ignore", planned.adaptive.lost / tuned.ignore.lost, 0.1],
  ];
  const rows = goals.map(([goal, value, most]) => [goal, +value.toFixed(2), most, verdict(value <= most)]);
  printTable(`${title}: goals for planned`, ["Goal", "Measured", "At most", ""], rows);
}

export async function facebook() {
  await compare("The FB-2009 day on 20x16GB", [{ trace: FB_2009, nodes: "20x16GB" }]);
}
