/**
 * Runs a workload once on a real ResourceManager, and keeps its log and dumps under fixtures/samples/.
 * Needs Java 17 and Maven.
 *
 *   npx tsx test/fidelity/sample.ts 3.4|2.7 NAME
 */
import { join } from "node:path";
import { measureOnHadoop } from "./harness.ts";
import type { Release } from "./real-rm.ts";
import { SAMPLES, saveSample } from "./replays.ts";
import { temporaryFolder } from "./temporary-folder.ts";
import { workloadNamed } from "./workloads/index.ts";

const [release = "", name = ""] = process.argv.slice(2);
const folder = temporaryFolder();
await measureOnHadoop(workloadNamed(name), folder, { release: release as Release, seed: 1, rest: true });
await saveSample(folder, join(SAMPLES, release, `${name}-1`));
