/**
 * Replays what an operator could have saved of a real run, and prints it beside what the driver saw.
 *
 *   npx tsx test/fidelity/replay.ts FOLDER/NAME-1...    where FOLDER was given to `record.ts --keep`
 */
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { simulateSeeds } from "./on-usurp.ts";
import { compareFigure, describe, figuresOf } from "./outcome.ts";

const SEEDS = 3;
const SOURCES = { log: "resourcemanager.log", dumps: "rest/apps.json" };

console.log("| Workload | From | Makespan (s) | Mean job (s) | Preempted |\n|---|---|---|---|---|");
for (const folder of process.argv.slice(2)) {
  const { jobs } = JSON.parse(await readFile(join(folder, "result.json"), "utf8"));
  const real = figuresOf(Object.values(jobs), Infinity);
  for (const [source, file] of Object.entries(SOURCES)) {
    const nodes = source === "dumps" ? join(folder, "rest/nodes.json") : undefined;
    const runs = await simulateSeeds(
      { hadoopConf: [join(folder, "conf")], trace: join(folder, file), nodes },
      SEEDS,
    );
    const cells = (["makespanMs", "meanJobMs", "preempted"] as const).map((figure) =>
      describe(compareFigure(figure, [real], runs)),
    );
    console.log(`| \`${basename(folder).replace(/-\d+$/, "")}\` | ${source} | ${cells.join(" | ")} |`);
  }
}
