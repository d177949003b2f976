/** Every feature, through the interface that users call: on a small input, a large one, and ten times that. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../fidelity/temporary-folder.ts";
import { scenarioFile, timed, timedNode } from "./command.ts";
import * as input from "./features-inputs.ts";
import { callSeconds } from "./features-up.ts";
import { range } from "./spread.ts";
import { factor, printTable, whole } from "./table.ts";

function file(text) {
  const path = join(temporaryFolder(), "input");
  writeFileSync(path, text);
  return path;
}

function once(make) {
  const made = new Map();
  return (size) => made.get(size) ?? made.set(size, make(size)).get(size);
}

const workload = once((apps) => scenarioFile(input.workload(apps)));
/** The row for `--out` writes it, and the later ones read it. */
const runFolder = once(() => join(temporaryFolder(), "run"));

/** Reads the input and starts the cluster, but plays none of it. */
const read = (...words) => timed(["sim", ...words, "--until", "1ms"]);
const trace = (make) => (size) => read("--trace", file(make(size)), "--nodes", "500x32GB");
const nodeList = (make) => (size) => read(workload(2), "--nodes", file(make(size)));
const config = (make) => (size) => timed(["config", file(make(size))]);
const sim = (policy, type) => (apps) =>
  timed(["sim", workload(apps), "--set", `policy=${policy}`, "--set", `scheduler.type=${type}`]);

const probe = (leaves) =>
  timed([
    "sim",
    "--hadoop-conf",
    file(input.capacityFile(leaves)),
    "--nodes",
    "100x32GB",
    "--set",
    "preemption.enabled=true",
  ]);

async function conform(count) {
  const { cases } = (await timed(["conform", "--list"])).summary;
  const chosen = range(count, (index) => cases[Math.floor((index * cases.length) / count)].id);
  return timed(["conform", "--case", chosen.join(), "--", "node", "dist/usurp.js", "am"]);
}

const SCRIPT = `import { simulate } from "usurp";
let events = 0;
await simulate({ scenario: process.argv[1], onEvent: () => events++ });
console.log(events);`;
const library = (apps) => timedNode(["--input-type=module", "--eval", SCRIPT, workload(apps)]);

const QUEUES = ["leaves", 4, 500];
const TASKS = ["tasks", 50, 50_000];
const NODES = ["nodes", 20, 5000];
const APPS = ["apps", 2, 200];

/** A name, what is counted, the small and the large count, and how to time one. */
const COMMANDS = [
  ["Read a YAML scenario", "apps", 2, 2000, (apps) => read(file(input.yaml(apps)))],
  ["`config`, capacity", ...QUEUES, config(input.capacityFile)],
  ["`config`, fair", ...QUEUES, config(input.fairFile)],
  ["Read SWIM", "jobs", 2, 10_000, trace(input.swim)],
  ["Read SLS", ...TASKS, trace(input.sls)],
  ["Read Rumen", ...TASKS, trace(input.rumen)],
  ["Read SYNTH", ...TASKS, trace(input.synthetic)],
  ["Read DynoYARN", ...TASKS, trace(input.dynoYarn)],
  ["Read saved apps", "apps", 2, 5000, trace(input.savedApps)],
  ["Read an RM log", "containers", 50, 10_000, trace(input.rmLog)],
  ["Read an SLS topology", ...NODES, nodeList(input.topology)],
  ["Read saved nodes", ...NODES, nodeList(input.savedNodes)],
  ["`sim`, planned, capacity", ...APPS, sim("planned", "capacity")],
  ["`sim`, planned, fair", ...APPS, sim("planned", "fair")],
  ["`sim`, hadoop, capacity", ...APPS, sim("hadoop", "capacity")],
  ["`sim`, hadoop, fair", ...APPS, sim("hadoop", "fair")],
  ["The library's `simulate`, with `onEvent`", ...APPS, library],
  ["`sim --out`", ...APPS, (apps) => timed(["sim", workload(apps), "--out", runFolder(apps)])],
  ["`check`", ...APPS, (apps) => timed(["check", runFolder(apps)])],
  ["`explain`", ...APPS, (apps) => timed(["explain", runFolder(apps), "root.a"])],
  ["`report`", ...APPS, (apps) => timed(["report", runFolder(apps)])],
  ["`compare`, two seeds", ...APPS, (apps) => timed(["compare", workload(apps), "--vary", "seed=1,2"])],
  ["The probe, on 100 nodes", "leaves", 2, 6, probe],
  ["`chaos`", "seeds", 1, 50, (seeds) => timed(["chaos", "--seeds", `${seeds}`, "--out", temporaryFolder()])],
  ["`conform`", "cases", 1, 6, conform],
];

const sizesOf = (small, large) => [small, large, 10 * large];
const duration = (seconds) =>
  seconds < 0.1 ? `${(seconds * 1000).toFixed(0)} ms` : `${seconds.toFixed(2)} s`;

function printRow(name, unit, sizes, seconds, peakMb = undefined) {
  const growth = factor(seconds[2] / seconds[1]);
  const memory = peakMb ? `${whole(peakMb)} MB` : "";
  const cells = [name, `${sizes.map(whole).join(" / ")} ${unit}`, ...seconds.map(duration), growth, memory];
  console.log(`| ${cells.join(" | ")} |`);
}

async function inTurn(sizes, measure) {
  const results = [];
  for (const size of sizes) results.push(await measure(size));
  return results;
}

/** Each row is printed as soon as it is known. */
export async function features() {
  printTable("Every feature", ["Feature", "Sizes", "Small", "Large", "Ten times", "Growth", "Memory"], []);
  for (const [name, unit, small, large, measure] of COMMANDS) {
    const sizes = sizesOf(small, large);
    const results = await inTurn(sizes, measure);
    printRow(
      name,
      unit,
      sizes,
      results.map(({ seconds }) => seconds),
      results[2].peakMb,
    );
  }
  const sizes = sizesOf(10, 100);
  const calls = await inTurn(sizes, callSeconds);
  for (const name of Object.keys(calls[0]))
    printRow(
      name,
      "nodes",
      sizes,
      calls.map((seconds) => seconds[name]),
    );
}
