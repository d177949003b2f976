import { setImmediate } from "node:timers/promises";
import { InputError } from "../../shared/scenario/input-error.ts";
import { loadScenario } from "../../shared/scenario/load.ts";
import type { Failure } from "./failure.ts";
import { retimed, type Simplification, simplifications } from "./simplifications.ts";
import { runTrial } from "./trial.ts";

/** A scenario in its YAML shape, and how it fails. */
export interface Specimen {
  document: object;
  failure: Failure;
}

/** A simpler scenario may need its heartbeats and faults to fall a little differently to meet the same race. */
const RETIMINGS_OF_FEW = 15;
const RETIMINGS_OF_MANY = 150;
const FEW = 2;
const LONGEST_CPU_MS = 60_000;

/** Simplifies a scenario for as long as it breaks the same rule. */
export async function shrink(
  specimen: Specimen,
  failOn: readonly string[],
  signal?: AbortSignal,
): Promise<Specimen> {
  const startUsage = process.cpuUsage();
  const mustStop = () => signal?.aborted || process.cpuUsage(startUsage).user > 1000 * LONGEST_CPU_MS;
  let smallest = specimen;

  /** Goes once through the simplifications. After a success the next one has the same place in the list. */
  const sweep = async (variants: (simplification: Simplification) => Iterable<object>) => {
    const before = smallest;
    let list = [...simplifications(smallest.document)];
    for (let index = 0; index < list.length && !mustStop(); index++) {
      const documents = variants(list[index] as Simplification);
      const found = await firstFailing(documents, smallest.failure, failOn, mustStop);
      if (!found) continue;
      smallest = found;
      list = [...simplifications(smallest.document)];
      index--;
    }
    return smallest !== before;
  };

  while ((await sweep(({ make }) => [make()])) || (await sweep(retimings)));
  return smallest;
}

function* retimings({ make, outOf }: Simplification): Generator<object> {
  if (outOf === undefined) return;
  const document = make();
  const count = outOf > FEW ? RETIMINGS_OF_MANY : RETIMINGS_OF_FEW;
  for (let seed = 0; seed < count; seed++) yield retimed(document, seed);
}

async function firstFailing(
  documents: Iterable<object>,
  { rule, t }: Failure,
  failOn: readonly string[],
  mustStop: () => boolean,
): Promise<Specimen | undefined> {
  // A run that loops goes on long after the loop has shown itself.
  const until = rule === "loop" ? `${2 * t}ms` : undefined;
  for (const document of documents) {
    // Lets Ctrl-C in.
    await setImmediate();
    if (mustStop()) return undefined;
    try {
      const { failures } = await runTrial(await loadScenario({ scenario: document, until }), failOn);
      const failure = failures.find((each) => each.rule === rule);
      if (failure) return { document, failure };
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }
  return undefined;
}
