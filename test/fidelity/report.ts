/**
 * Prints the table of docs/fidelity.md, from the fixtures and from fresh simulations.
 *
 *   npx tsx test/fidelity/report.ts [NAME...]
 */
import { compareWithHadoop } from "./on-usurp.ts";
import { describe } from "./outcome.ts";
import { WORKLOADS } from "./workloads/index.ts";

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WORKLOADS);

console.log("| Workload | What it has | Makespan (s) | Mean job (s) | Preempted | Never finished |");
console.log("|---|---|---|---|---|---|");
for (const name of names) {
  const figures = await compareWithHadoop(name);
  const cells = figures.filter(({ figure, agrees }) => figure !== "unstarted" || !agrees).map(describe);
  console.log(`| \`${name}\` | ${WORKLOADS[name]?.about} | ${cells.join(" | ")} |`);
}
