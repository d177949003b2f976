/** Speed, through the built command, with the checker on. */
import { join } from "node:path";
import { temporaryFolder } from "../fidelity/temporary-folder.ts";
import { scenarioFile, timed, timedNode } from "./command.ts";
import { FB_2009, FB_2010 } from "./inputs.ts";
import { medianOf } from "./median.ts";
import { range } from "./spread.ts";
import { factor, printTable, verdict, whole } from "./table.ts";

const RUNS = 5;
const HEADINGS = ["Measure", "Result", "Goal", ""];

const live = (scenario, ...flags) =>
  timed(["run", scenario, "--out", join(temporaryFolder(), "run"), ...flags]);

async function day(name, file, nodes, goal, mostMb) {
  const { summary, seconds, peakMb } = await timed(["sim", "--trace", file, "--nodes", nodes]);
  const speed = summary.endMs / 1000 / seconds;
  const result = `${whole(speed)}× real time (${seconds.toFixed(1)} s), ${whole(peakMb)} MB`;
  return [
    `${name} on ${nodes}`,
    result,
    `${whole(goal)}×, ${whole(mostMb)} MB`,
    verdict(speed >= goal && peakMb <= mostMb),
  ];
}

export async function days() {
  printTable("Simulated days", HEADINGS, [
    await day("FB-2009", FB_2009, "600x32GB", 10_000, 500),
    await day("FB-2009", FB_2009, "20x16GB", 10_000, 500),
  ]);
}

export async function largeDay() {
  printTable("A large simulated day", HEADINGS, [await day("FB-2010", FB_2010, "3000x32GB", 400, 2048)]);
}

export async function small() {
  const sim = await medianOf(RUNS, async () => (await timed(["sim", "rebalance"])).seconds);
  const over = await medianOf(RUNS, async () => {
    const { seconds, summary } = await live("rebalance", "--speed", "50");
    return seconds - summary.endMs / 50_000;
  });
  printTable("A small scenario, from start to summary", HEADINGS, [
    ["sim rebalance", `${sim.toFixed(2)} s`, "0.3 s", verdict(sim <= 0.3)],
    ["run rebalance, beyond its own time", `${over.toFixed(2)} s`, "2 s", verdict(over <= 2)],
  ]);
}

export async function round() {
  const program = ["--import", "tsx", join(import.meta.dirname, "one-round.ts")];
  const ms = await medianOf(RUNS, async () => (await timedNode(program)).summary.firstMs);
  const measure = "20,000 full nodes, 1,000 queues, 10,000 asks that all preempt";
  printTable("One planned round", HEADINGS, [[measure, `${whole(ms)} ms`, "300 ms", verdict(ms <= 300)]]);
}

export async function scaling() {
  const usual = { nodes: 100, apps: 200, tasks: 100, queues: 20 };
  const measure = ({ nodes, apps, tasks, queues }) => {
    const names = range(queues, (index) => `q${index}`);
    const ofQueue = (queue, index) => ({
      name: queue,
      queue,
      at: `${index % 60}s`,
      count: apps / queues,
      every: "1s",
      tasks: [{ count: tasks, duration: "1m" }],
    });
    const scheduler = { queues: Object.fromEntries(names.map((name) => [name, {}])) };
    return timed([
      "sim",
      scenarioFile({ cluster: { nodes: `${nodes}x32GB` }, scheduler, apps: names.map(ofQueue) }),
    ]);
  };
  const base = await measure(usual);
  const rows = [];
  for (const [what, count] of Object.entries(usual)) {
    const { seconds, peakMb } = await measure({ ...usual, [what]: count * 10 });
    const [time, memory] = [seconds / base.seconds, peakMb / base.peakMb];
    rows.push([
      `Ten times the ${what}`,
      `${factor(time)} the time, ${factor(memory)} the memory`,
      "13×, 11×",
      verdict(time <= 13 && memory <= 11),
    ]);
  }
  printTable("Growth from 100 nodes, 20 queues and 200 apps of 100 tasks", HEADINGS, rows);
}
