import { readFileSync } from "node:fs";
import { Draft, locateIn } from "./draft.ts";
import type { Scenario } from "./model.ts";
import { resolveScenario } from "./resolve/scenario.ts";
import { shippedPaths } from "./shipped.ts";
import { parseYaml } from "./yaml-file.ts";

export { type ShippedScenario, shippedScenarios } from "./shipped.ts";

export interface ScenarioInput {
  /** A path, the name of a shipped scenario, or an object shaped like the YAML. */
  scenario?: string | object | undefined;
  /** Hadoop configuration folders or XML files. */
  hadoopConf?: readonly string[] | undefined;
  trace?: string | readonly string[] | undefined;
  /** `600x32GB`, `600x32GB/16`, a count, or the path of an SLS topology or a saved `/ws/v1/cluster/nodes`. */
  nodes?: string | number | undefined;
  mapQueue?: Record<string, string> | undefined;
  /** Scenario keys such as `preemption.grace`, and `yarn.*` keys. Text is read as YAML. */
  set?: Record<string, unknown> | undefined;
  seed?: number | string | undefined;
  /** A duration such as `5m`. */
  until?: string | undefined;
}

/** Reads an object shaped like the YAML, which names no files. Mistakes throw `InputError`. */
export function parseScenario(plain: object): Scenario {
  return resolveScenario(new Draft().put([], plain, locateIn("scenario")), (draft) => draft);
}

/** Reads a scenario, Hadoop files, a trace and flags into one model. Mistakes throw `InputError`. */
export async function loadScenario(input: ScenarioInput): Promise<Scenario> {
  const draft = new Draft();
  if (typeof input.scenario === "string") {
    const file = shippedPaths().get(input.scenario) ?? input.scenario;
    const { value, locate } = parseYaml(readFileSync(file, "utf8"), file);
    draft.put([], value, locate);
  } else draft.put([], input.scenario ?? {}, locateIn("scenario"));
  const flags = {
    until: input.until,
    seed: input.seed && Number(input.seed),
    cluster: { nodes: input.nodes },
  };
  draft.put([], flags, locateIn("flags"));
  for (const [key, value] of Object.entries(input.set ?? {})) {
    draft.put(
      key.split("."),
      typeof value === "string" ? parseYaml(`v: ${value}`, "--set").value.v : value,
      locateIn("--set"),
    );
  }
  return resolveScenario(draft, (same) => same);
}
