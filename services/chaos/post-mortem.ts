import { writeFileSync } from "node:fs";
import { parseScenario } from "../../shared/scenario/load.ts";
import type { Scenario } from "../../shared/scenario/model.ts";
import { toYaml } from "../../shared/scenario/save.ts";
import { toDocument } from "../../shared/scenario/to-document.ts";
import { formatMemory } from "../../shared/scenario/units.ts";
import { simulateScenario } from "../cluster/simulate.ts";
import { Diagram } from "./diagram.ts";
import { shrink } from "./shrink.ts";
import type { SeedFailure } from "./tally.ts";

/** A failure at its smallest. */
export interface Shrunk {
  /** The file that it is saved in, if there is a folder for it. */
  scenario: string | undefined;
  /** The same, shaped like the YAML. */
  document: object;
  t: number;
  message: string;
  nodes: number;
  apps: number;
  faults: number;
  /** The messages and events that led up to it. */
  diagram: string[];
}

interface Examination {
  failOn: readonly string[];
  /** The path of its files, without an extension. */
  stem: string | undefined;
  signal: AbortSignal | undefined;
}

export async function postMortem(
  original: Scenario,
  found: SeedFailure,
  { failOn, stem, signal }: Examination,
): Promise<Shrunk> {
  const { document: smallest, failure } = await shrink(
    { document: withNamedNodes(original), failure: found },
    failOn,
    signal,
  );
  const { t, message, expect } = failure;
  const description = `${failure.rule}: ${message}`;
  const document = { ...smallest, name: `seed-${found.seed}`, description, ...(expect && { expect }) };
  const scenario = parseScenario(document);
  const diagram = await diagramOf(scenario, t, signal);
  if (stem) {
    writeFileSync(`${stem}.yaml`, toYaml(document));
    writeFileSync(`${stem}.txt`, `${[description, "", ...diagram].join("\n")}\n`);
  }
  const size = { nodes: scenario.nodes.length, apps: scenario.apps.length, faults: scenario.faults.length };
  return { scenario: stem && `${stem}.yaml`, document, t, message, ...size, diagram };
}

/** Each node is listed by name, so that one can be taken out without renaming the rest. */
function withNamedNodes(scenario: Scenario): object {
  const document = toDocument(scenario);
  const nodes = scenario.nodes.map(({ memory, ...node }) => ({ ...node, memory: formatMemory(memory) }));
  return { ...document, cluster: { ...(document.cluster as object), nodes } };
}

async function diagramOf(
  scenario: Scenario,
  untilMs: number,
  signal: AbortSignal | undefined,
): Promise<string[]> {
  const diagram = new Diagram(untilMs);
  const replay = simulateScenario(scenario, {
    recordMessages: true,
    signal,
    onEvent: (event) => diagram.observe(event),
  });
  // An exception may be the very failure that is drawn.
  await replay.catch(() => {});
  return diagram.render();
}
