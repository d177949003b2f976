/**
 * Prints the table of replays in docs/fidelity.md.
 *
 *   npx tsx test/fidelity/replay.ts FOLDER/NAME-1...    where FOLDER was given to `record.ts --keep`
 */
import { describe } from "./outcome.ts";
import { compareReplay, SOURCES, workloadOf } from "./replays.ts";

const columns = SOURCES.flatMap((source) => [`From ${source}: makespan (s)`, "Mean job (s)", "Preempted"]);
console.log(`| Workload | ${columns.join(" | ")} |\n|---|${"---|".repeat(columns.length)}`);
for (const folder of process.argv.slice(2)) {
  const cells = [];
  for (const source of SOURCES) {
    const figures = await compareReplay(folder, source);
    cells.push(...figures.map((figure) => describe({ ...figure, spread: 0 })));
  }
  console.log(`| \`${workloadOf(folder)}\` | ${cells.join(" | ")} |`);
}
