/** usurp beside Hadoop's Scheduler Load Simulator, on the same files and by the same measures. */
import { timed } from "./command.ts";
import { bestRate, isHeld } from "./peer/measures.ts";
import { onBusySls, onLargeSls } from "./peer/on-sls.ts";
import { onUsurp, withNoLag } from "./peer/on-usurp.ts";
import { busy, compressedYas, containersOfLarge, large, YAS } from "./peer/workloads.ts";
import { printTable, verdict, whole } from "./table.ts";

const RATE_RUN_MS = 60_000;
const LONGEST_SIZE_RUN_MS = 100_000;

/** SLS numbers its nodes' ports from 0, and can start no container on one past 65,535. */
const SLS_SIZES = [65_520, 48_000, 32_000];
const GUIDE_NODES = 10_000;

const beside = (measure, ours, theirs, goal, met = theirs > 0 && ours >= goal * theirs) => [
  measure,
  whole(ours),
  whole(theirs),
  `${(ours / theirs).toFixed(2)}×`,
  `${goal}×`,
  verdict(met),
];

const rateOf = async (side, workload) => bestRate((await side(workload, RATE_RUN_MS)).samples);

/** Tries the sizes from the largest down. */
async function firstHeld(side, sizes) {
  for (const nodes of sizes) {
    const held = (samples) => isHeld(samples, containersOfLarge(nodes));
    const { samples, peakMb } = await side(large(nodes), LONGEST_SIZE_RUN_MS, held);
    if (held(samples)) return { nodes, peakMb };
  }
  return { nodes: 0, peakMb: 0 };
}

async function rates() {
  const [plain, yas] = [busy(), compressedYas(100)];
  const [slsOnPlain, slsOnYas] = [await rateOf(onBusySls, plain), await rateOf(onBusySls, yas)];
  const { summary, seconds } = await timed(["sim", "--trace", YAS.trace, "--nodes", YAS.nodes]);
  const { granted } = summary.containers;
  const inRealTime = (granted * 1000) / summary.endMs;
  return {
    rows: [
      beside("Live, containers a second, plain tasks", await rateOf(onUsurp, plain), slsOnPlain, 2),
      beside("Live, containers a second, yas compressed", await rateOf(onUsurp, yas), slsOnYas, 2),
      beside("Simulated, containers a second, yas", granted / seconds, Math.max(slsOnYas, inRealTime), 20),
    ],
    note:
      `In real time, as SLS would play it, yas gives ${whole(inRealTime)} containers a second. ` +
      `Compressed, its cluster has room for ${whole(await rateOf(withNoLag, yas))} a second.`,
  };
}

async function sizes() {
  const sls = await firstHeld(onLargeSls, SLS_SIZES);
  const ours = await firstHeld(onUsurp, [2 * SLS_SIZES[0], 2 * SLS_SIZES[1]]);
  const guide = await firstHeld(onUsurp, [GUIDE_NODES]);
  // Its true limit lies between two sizes, and the goal is judged by the larger.
  const slsAtMost = SLS_SIZES.findLast((nodes) => nodes > sls.nodes) ?? sls.nodes;
  const weighed = ({ nodes, peakMb }) => `${whole(nodes)} nodes in ${whole(peakMb)} MB`;
  return {
    rows: [
      beside("Live, nodes held at 1 s heartbeats", ours.nodes, sls.nodes, 2, ours.nodes >= 2 * slsAtMost),
    ],
    note: `Over all its processes, usurp held ${weighed(ours)}, and ${weighed(guide)}.`,
  };
}

export async function peer() {
  const parts = [await rates(), await sizes()];
  const headings = ["Measure", "usurp", "SLS", "Ratio", "Goal", ""];
  printTable(
    "Beside Hadoop's SLS",
    headings,
    parts.flatMap(({ rows }) => rows),
  );
  console.log(`\n${parts.map(({ note }) => note).join(" ")}`);
}
