import { setImmediate } from "node:timers/promises";
import { InputError } from "../../shared/scenario/input-error.ts";
import { parseScenario } from "../../shared/scenario/load.ts";
import type { Failure } from "./failure.ts";
import { type Simplification, simplifications } from "./simplifications.ts";
import { runTrial } from "./trial.ts";

/** A scenario in its YAML shape, and how it fails. */
export interface Specimen {
  document: object;
  failure: Failure;
}

/** A seed fixes every heartbeat's phase, so a simpler scenario may need another to meet the same race. */
const OTHER_SEEDS = 12;
const LONGEST_WALL_MS = 60_000;

/** Simplifies a scenario for as long as it breaks the same rule. */
export async function shrink(
  specimen: Specimen,
  failOn: readonly string[],
  signal?: AbortSignal,
): Promise<Specimen> {
  const endMs = performance.now() + LONGEST_WALL_MS;
  const mustStop = () => signal?.aborted || performance.now() > endMs;
  let smallest = specimen;

  /** Goes once through the simplifications. After a success the next one has the same place in the list. */
  const sweep = async (variants: (simplification: Simplification) => object[]) => {
    const before = smallest;
    let list = [...simplifications(smallest.document)];
    for (let index = 0; index < list.length && !mustStop(); index++) {
      const found = await firstFailing(
        variants(list[index] as Simplification),
        specimen.failure.rule,
        failOn,
      );
      if (!found) continue;
      smallest = found;
      list = [...simplifications(smallest.document)];
      index--;
    }
    return smallest !== before;
  };

  const reseeded = ({ document, major }: Simplification) =>
    major ? Array.from({ length: OTHER_SEEDS }, (_, seed) => ({ ...document, seed })) : [];
  while ((await sweep(({ document }) => [document])) || (await sweep(reseeded)));
  return smallest;
}

async function firstFailing(
  documents: object[],
  rule: string,
  failOn: readonly string[],
): Promise<Specimen | undefined> {
  for (const document of documents) {
    // Lets Ctrl-C in.
    await setImmediate();
    try {
      const { failures } = await runTrial(parseScenario(document), failOn);
      const failure = failures.find((each) => each.rule === rule);
      if (failure) return { document, failure };
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }
  return undefined;
}
