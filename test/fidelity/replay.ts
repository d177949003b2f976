/**
 * Prints the tables of replays in docs/fidelity.md. Each workload's first run gets a row, and every run is counted.
 *
 *   npx tsx test/fidelity/replay.ts [--changed] FOLDER/*    where FOLDER was given to `record.ts --keep`
 *
 * With --changed, each run is replayed under the settings of every workload that has the same apps and nodes.
 */
import { parseArgs } from "node:util";
import { describe } from "./outcome.ts";
import { compareReplay, jobsOf, SOURCES, siblingsOf, workloadOf } from "./replays.ts";

const { values, positionals: folders } = parseArgs({
  options: { changed: { type: "boolean" } },
  allowPositionals: true,
});

const rows = new Map<string, string[]>();
const verdicts: boolean[][] = [];
for (const folder of folders) {
  const jobs = Object.values<{ endedMs: number | null }>(await jobsOf(folder));
  if (jobs.some(({ endedMs }) => endedMs === null)) continue;
  const name = workloadOf(folder);
  for (const under of values.changed ? siblingsOf(name) : [name]) {
    const figures = [];
    for (const source of SOURCES) figures.push(...(await compareReplay(folder, source, under)));
    const title = under === name ? `\`${name}\`` : `\`${name}\` as \`${under}\``;
    if (!rows.has(title))
      rows.set(
        title,
        figures.map((figure) => describe({ ...figure, spread: 0 })),
      );
    verdicts.push(figures.map(({ agrees }) => agrees));
  }
}

const columns = SOURCES.flatMap((source) => [`From ${source}: makespan (s)`, "Mean job (s)", "Preempted"]);
const agreeing = columns.map((_, column) => `${verdicts.filter((verdict) => verdict[column]).length}`);
rows.set(`Within bounds, of all ${verdicts.length} replays`, agreeing);
console.log(`| Workload | ${columns.join(" | ")} |\n|---|${"---|".repeat(columns.length)}`);
for (const [title, cells] of rows) console.log(`| ${title} | ${cells.join(" | ")} |`);
