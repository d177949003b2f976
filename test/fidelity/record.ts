/**
 * Measures workloads on a real ResourceManager and rewrites their fixtures. Needs Java 17 and Maven.
 *
 *   npx tsx test/fidelity/record.ts [--runs 5] [--keep FOLDER] [NAME...]
 */
import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { digestOf, fixturePath, measureOnHadoop } from "./harness.ts";
import { temporaryFolder } from "./temporary-folder.ts";
import { WORKLOADS } from "./workloads/index.ts";

/** A ResourceManager needs a core for a few seconds to start, and then hardly any. */
const STAGGER_MS = 7000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "5" }, keep: { type: "string" } },
});
const root = values.keep ? resolve(values.keep) : temporaryFolder();
let started = 0;

async function record(name: string) {
  const workload = WORKLOADS[name];
  if (!workload)
    throw new Error(`No workload is named ${name}. Choose from ${Object.keys(WORKLOADS).join(", ")}.`);
  const measure = async (_: unknown, index: number) => {
    await sleep(STAGGER_MS * started++);
    // A kept first run is also a sample of what an operator can save: the log and the REST replies.
    const extras = values.keep && index === 0 ? { rest: true, sampleAtMs: [45_000] } : {};
    return measureOnHadoop(workload, join(root, `${name}-${index + 1}`), { seed: index + 1, ...extras });
  };
  const runs = await Promise.all(Array.from({ length: Number(values.runs) }, measure));
  const rows = runs.map((run) => `    ${JSON.stringify(run)}`).join(",\n");
  await writeFile(
    fixturePath(name),
    `{\n  "digest": "${digestOf(workload)}",\n  "runs": [\n${rows}\n  ]\n}\n`,
  );
  console.log(`${name}\n${rows}`);
}

await Promise.all((positionals.length > 0 ? positionals : Object.keys(WORKLOADS)).map(record));
