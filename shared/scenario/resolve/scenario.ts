import { basename } from "node:path";
import type { Draft } from "../draft.ts";
import type { Scenario, Source } from "../model.ts";
import { ScenarioDocument } from "../schema/document.ts";
import { readPart } from "../schema/fields.ts";
import { inSubmissionOrder, resolveApps } from "./apps.ts";
import { checkTargets, resolveFaults, type WithHadoop } from "./faults.ts";
import { NodeNamer } from "./nodes.ts";
import { recordSources, resolveRevision } from "./revision.ts";

export function resolveScenario(written: Draft, withHadoop: WithHadoop): Scenario {
  const draft = withHadoop(written);
  const document = readPart(ScenarioDocument, draft);
  const { name, description, seed, untilMs, policy, expect } = document;
  const { nodes: groups, nodeSize, ...cluster } = document.cluster;

  const namer = new NodeNamer(draft, nodeSize);
  const nodes = namer.expand(groups ?? [], ["cluster", "nodes"]);
  const { faults, revisions } = resolveFaults(document.faults, { written, withHadoop, policy, nodes: namer });
  const everyNode = [...nodes, ...faults.flatMap((fault) => (fault.do === "add" ? fault.nodes : []))];

  const sources: Record<string, Source> = {};
  const settings = {
    policy,
    notices: document.notices ?? (policy === "hadoop" ? "hadoop" : "full"),
    cluster: { ...cluster, amHeartbeatMs: cluster.amHeartbeatMs ?? cluster.heartbeatMs },
    ...resolveRevision(draft, document, sources),
  } as const;
  recordSources(draft, settings, sources);

  const scenario: Scenario = {
    name,
    description,
    seed,
    untilMs: untilMs === Infinity ? undefined : untilMs,
    ...settings,
    revisions,
    nodes,
    apps: inSubmissionOrder(resolveApps(draft, document.apps, document.defaults, everyNode)),
    faults,
    expect: expect && (expect.byPolicy?.get(basename(policy)) ?? expect.general),
    sources,
    notes: document.notes,
  };
  checkTargets(draft, scenario, namer.names);
  return scenario;
}
