/**
 * Prints the tables of docs/fidelity.md, from the fixtures and from fresh simulations.
 *
 *   npx tsx test/fidelity/report.ts [--sls] [NAME...]
 */
import { parseArgs } from "node:util";
import { ON_SLS } from "./on-sls.ts";
import { compareWithHadoop, compareWithSls } from "./on-usurp.ts";
import { describe } from "./outcome.ts";
import { WORKLOADS } from "./workloads/index.ts";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { sls: { type: "boolean" } } });
const all = values.sls ? ON_SLS : Object.keys(WORKLOADS);
const names = positionals.length > 0 ? positionals : all;

console.log("| Workload | What it has | Makespan (s) | Mean job (s) | Preempted | Never finished |");
console.log("|---|---|---|---|---|---|");
for (const name of names) {
  const figures = await (values.sls ? compareWithSls : compareWithHadoop)(name);
  const cells = figures.filter(({ figure, agrees }) => figure !== "unstarted" || !agrees).map(describe);
  console.log(`| \`${name}\` | ${WORKLOADS[name]?.about} | ${cells.join(" | ")} |`);
}
