/**
 * Measures, on a real ResourceManager, the runs that the fixtures lack. Delete a fixture to measure it afresh.
 * Needs Java 17 and Maven.
 *
 *   npx tsx test/fidelity/record.ts [--runs 5] [--at-once 10] [--keep FOLDER] [--sls] [NAME...]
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
  phaseOf,
  readFixture,
  writeFixture,
} from "./harness.ts";
import { measureOnSls, ON_SLS } from "./on-sls.ts";
import { LAGGED } from "./real-rm.ts";
import { temporaryFolder } from "./temporary-folder.ts";
import { WORKLOADS, workloadNamed } from "./workloads/index.ts";
import { MONITOR } from "./workloads/parts.ts";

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
    sls: { type: "boolean", default: false },
  },
});
const measure = values.sls ? measureOnSls : measureOnHadoop;
const runs = Number(values.runs);
const root = values.keep ? resolve(values.keep) : temporaryFolder();

async function openFixture(name: string) {
  const workload = workloadNamed(name);
  const digest = digestOf(workload);
  const key = values.sls ? `sls/${name}` : name;
  const stored = existsSync(fixturePath(key)) ? await readFixture(key) : undefined;
  const fixture: Fixture = stored?.digest === digest ? stored : { digest, runs: [] };
  return { key, workload, fixture };
}

const all = values.sls ? ON_SLS : Object.keys(WORKLOADS);
const subjects = await Promise.all((positionals.length > 0 ? positionals : all).map(openFixture));
const missing = Array.from({ length: runs }, (_, index) => index + 1).flatMap((seed) =>
  subjects
    .filter(({ fixture }) => fixture.runs.every((run) => run.seed !== seed))
    .map((one) => ({ ...one, seed, tries: 0 })),
);
let turn = Promise.resolve();

async function work() {
  for (let job = missing.shift(); job; job = missing.shift()) {
    const { key, workload, fixture, seed } = job;
    turn = turn.then(() => sleep(STAGGER_MS));
    await turn;
    const folder = join(root, `${key}-${seed}`);
    await rm(folder, { recursive: true, force: true });
    // A kept run is also a sample of what an operator can save: the log and the REST replies.
    const rest = Boolean(values.keep);
    const phase = workload.keys[MONITOR] ? phaseOf(seed, runs) : undefined;
    try {
      const run = await measure(workload, folder, {
        seed,
        phase,
        rest,
        giveUpAtLagMs: LAG_LIMIT_MS,
      });
      if (run.maxLagMs > LAG_LIMIT_MS)
        throw Object.assign(new Error("the machine was too busy"), { exitCode: LAGGED });
      fixture.runs.push(run);
      await writeFixture(key, fixture);
      console.log(key, JSON.stringify(fixture.runs.at(-1)));
    } catch (error) {
      if (error.exitCode !== LAGGED) throw error;
      console.log(`${key}, seed ${seed}: discarded, as ${error.message.split("\n")[0]}`);
      if (++job.tries < TRIES) missing.push(job);
      else process.exitCode = 1;
    }
  }
}

await Promise.all(Array.from({ length: Number(values["at-once"]) }, work));
