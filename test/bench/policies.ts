/** How fast each policy is. */
import { tuneV8 } from "../../services/cluster/tune-v8.ts";
import { scenarioFile, timed } from "./command.ts";
import { FB_2009 } from "./inputs.ts";
import { ODD_WORKLOADS } from "./odd-workloads.ts";
import { FULL_SIZE, SHAPES, timeRounds } from "./round.ts";
import { range } from "./spread.ts";
import { factor, printTable, whole } from "./table.ts";

/** Apps of mixed sizes, spread over the queues, that all arrive within `overS` seconds. */
function crowd({ nodes = 100, queues = 20, apps = 200, tasks = 50, overS = 600 }) {
  const names = range(queues, (index) => `q${index}`);
  return {
    cluster: { nodes: `${nodes}x32GB` },
    scheduler: { queues: Object.fromEntries(names.map((name) => [name, {}])) },
    apps: range(apps, (index) => ({
      name: `app${index}`,
      queue: names[(index * 7) % queues],
      at: `${Math.floor((index * overS) / apps)}s`,
      tasks: [{ count: tasks, memory: `${1 + (index % 4)}GB`, duration: `${30 + ((index * 37) % 90)}s` }],
    })),
  };
}

const SETTINGS = {
  "planned, capacity": [],
  "planned, fair": ["scheduler.type=fair"],
  "hadoop, capacity": ["policy=hadoop"],
  "hadoop, fair": ["policy=hadoop", "scheduler.type=fair"],
};

const secondsOf = async (input, settings) =>
  (await timed(["sim", ...input, ...settings.flatMap((one) => ["--set", one])])).seconds;

export async function policies() {
  const ofCrowd = (size) => [scenarioFile(crowd(size))];
  const inputs = {
    "100 nodes, 20 queues, 200 apps of 50 tasks": ofCrowd({}),
    "Ten times the nodes": ofCrowd({ nodes: 1000 }),
    "Ten times the queues": ofCrowd({ queues: 200 }),
    "Ten times the tasks": ofCrowd({ tasks: 500 }),
    "Ten times the apps, over ten times as long": ofCrowd({ apps: 2000, overS: 6000 }),
    "1,000 nodes, 1,000 queues, 1,000 apps of 20 tasks": ofCrowd({
      nodes: 1000,
      queues: 1000,
      apps: 1000,
      tasks: 20,
      overS: 60,
    }),
    "The FB-2009 day on 20x16GB": ["--trace", FB_2009, "--nodes", "20x16GB"],
  };
  const rows = [];
  for (const [name, input] of Object.entries(inputs)) {
    const row = [name];
    for (const settings of Object.values(SETTINGS)) {
      row.push(`${(await secondsOf(input, settings)).toFixed(1)} s`);
    }
    rows.push(row);
  }
  printTable("Each policy, through usurp sim", ["Input", ...Object.keys(SETTINGS)], rows);
}

export async function oddWorkloads() {
  const rows = [];
  for (const [name, make] of Object.entries(ODD_WORKLOADS)) {
    const [usual, large] = [1, 10].map((scale) => scenarioFile(make(scale)));
    const row = [name];
    for (const settings of Object.values(SETTINGS)) {
      const [before, after] = [await secondsOf([usual], settings), await secondsOf([large], settings)];
      row.push(`${after.toFixed(1)} s, ${factor(after / before)}`);
    }
    rows.push(row);
  }
  printTable("Odd workloads at ten times the size", ["Workload", ...Object.keys(SETTINGS)], rows);
}

export function roundShapes() {
  tuneV8();
  const rows = Object.entries(SHAPES).map(([name, shape]) => {
    const { served, firstMs, standingMs, killingMs, beatsMs } = timeRounds(shape);
    return [name, ...[served, firstMs, standingMs, killingMs, beatsMs].map(whole)];
  });
  const { nodes, queues, asks } = FULL_SIZE;
  printTable(
    `Rounds of planned on ${whole(nodes)} full nodes, with ${whole(queues)} queues and ${whole(asks)} asks, in ms`,
    [
      "Shape",
      "Asks served",
      "First round",
      "While claims stand",
      "With the kills",
      "A heartbeat of every node",
    ],
    rows,
  );
}
