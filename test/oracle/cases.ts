/** Hadoop's own test cases, restated as data outside this repository. `ORACLE` names their folder. */
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

const folder = resolve(import.meta.dirname, "../..", process.env.ORACLE || "../shared/oracle");

/** Fair-scheduler cases have a `kind`; the others are rounds of capacity preemption. */
export const cases = readdirSync(folder)
  .filter((name) => name.endsWith(".json"))
  .flatMap((name) => JSON.parse(readFileSync(join(folder, name), "utf8")).cases ?? []);

if (cases.length === 0) throw new Error(`${folder} holds no cases`);
