/**
 * Measures, on a real ResourceManager, the runs that the fixtures lack. Delete a fixture to measure it afresh.
 * Needs Java 17 and Maven.
 *
 *   npx tsx test/fidelity/record.ts [--runs 5] [--at-once 10] [--keep FOLDER] [NAME...]
 */
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import {
  digestOf,
  type Fixture,
  fixturePath,
  measureOnHadoop,
  readFixture,
  writeFixture,
} from "./harness.ts";
import { LAGGED } from "./real-rm.ts";
import { temporaryFolder } from "./temporary-folder.ts";
import { WORKLOADS } from "./workloads/index.ts";

/** A ResourceManager needs a core for a few seconds to start, and then hardly any. */
const STAGGER_MS = 5000;
/** A run that misses a whole heartbeat has measured the machine, and is made again. */
const LAG_LIMIT_MS = 1000;
const TRIES = 5;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "5" },
    "at-once": { type: "string", default: "10" },
    keep: { type: "string" },
  },
});
const root = values.keep ? resolve(values.keep) : temporaryFolder();

async function openFixture(name: string) {
  const workload = WORKLOADS[name];
  if (!workload)
    throw new Error(`No workload is named ${name}. Choose from ${Object.keys(WORKLOADS).join(", ")}.`);
  const digest = digestOf(workload);
  const stored = existsSync(fixturePath(name)) ? await readFixture(name) : undefined;
  const fixture: Fixture = stored?.digest === digest ? stored : { digest, runs: [] };
  return { name, workload, fixture };
}

const subjects = await Promise.all(
  (positionals.length > 0 ? positionals : Object.keys(WORKLOADS)).map(openFixture),
);
const missing = Array.from({ length: Number(values.runs) }, (_, index) => index + 1).flatMap((seed) =>
  subjects
    .filter(({ fixture }) => fixture.runs.every((run) => run.seed !== seed))
    .map((one) => ({ ...one, seed, tries: 0 })),
);
let turn = Promise.resolve();

async function work() {
  for (let job = missing.shift(); job; job = missing.shift()) {
    const { name, workload, fixture, seed } = job;
    turn = turn.then(() => sleep(STAGGER_MS));
    await turn;
    const folder = join(root, `${name}-${seed}`);
    await rm(folder, { recursive: true, force: true });
    // A kept first run is also a sample of what an operator can save: the log and the REST replies.
    const rest = Boolean(values.keep) && seed === 1;
    try {
      fixture.runs.push(await measureOnHadoop(workload, folder, { seed, rest, giveUpAtLagMs: LAG_LIMIT_MS }));
      await writeFixture(name, fixture);
      console.log(name, JSON.stringify(fixture.runs.at(-1)));
    } catch (error) {
      if (error.exitCode !== LAGGED) throw error;
      console.log(`${name}, seed ${seed}: the machine was too busy`);
      if (++job.tries < TRIES) missing.push(job);
      else process.exitCode = 1;
    }
  }
}

await Promise.all(Array.from({ length: Number(values["at-once"]) }, work));
