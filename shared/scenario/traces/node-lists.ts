/** Files that list nodes: an SLS topology, or a saved `/ws/v1/cluster/nodes`. */
import { formatCountOf } from "../../format/units.ts";
import { NODE_STATES } from "../../protocol/states.ts";
import { InputError, quote } from "../input-error.ts";
import { checkLimit } from "../limits.ts";
import type { NodeGroup } from "../schema/settings.ts";
import { openBytes } from "./bytes.ts";
import { type Fields, jsonRecords } from "./json-records.ts";
import { checkSize } from "./trace.ts";

export interface NodeList {
  /** Those with no size take SLS's. */
  nodes: NodeGroup[];
  /** Labels that are not exclusive. */
  sharedLabels: Set<string>;
  notes: string[];
}

const SERVING = ["RUNNING", "NEW", "DECOMMISSIONING"];

export async function readNodeList(file: string): Promise<NodeList> {
  const list: NodeList = { nodes: [], sharedLabels: new Set(), notes: [] };
  for await (const record of jsonRecords((await openBytes(file)).chunks, file)) {
    if (Array.isArray(record.values.nodes)) readRack(record, list);
    else if ("nodes" in record.values) readSavedNodes(record.object("nodes")?.objects("node") ?? [], list);
    else
      throw new InputError("this is neither an SLS topology nor a saved /ws/v1/cluster/nodes", record.where);
    checkLimit("nodes", list.nodes.length, record.where);
  }
  for (const node of list.nodes) checkSize(node, { file });
  const empty = list.nodes.filter(({ memory }) => memory === 0).length;
  if (empty > 0) list.notes.push(`${formatCountOf(empty, "node")} left out for having no memory.`);
  list.nodes = list.nodes.filter(({ memory }) => memory !== 0);
  if (list.nodes.length === 0) throw new InputError("the file lists no running node", { file });
  nameApart(list.nodes);
  return { ...list, notes: [...new Set(list.notes)] };
}

function readRack(record: Fields, { nodes, sharedLabels, notes }: NodeList) {
  const rack = record.text("rack");
  for (const node of record.objects("nodes")) {
    const labels = node.text("labels")?.split(",") ?? [];
    const [, label, exclusive] =
      /^\s*([^(\s]+)\s*(?:\(\s*exclusive\s*=\s*(\w+))?/.exec(labels[0] ?? "") ?? [];
    if (label && exclusive?.toLowerCase() === "false") sharedLabels.add(label);
    if (labels.length > 1) notes.push("A node is in one partition, so each keeps only its first label.");
    const name = node.text("node") ?? "null";
    nodes.push({
      count: 1,
      name,
      rack,
      label,
      memory: node.count("memory-mb"),
      vcores: node.count("vcores"),
    });
  }
}

function readSavedNodes(saved: Fields[], { nodes, notes }: NodeList) {
  const serving = saved.filter((node) => SERVING.includes(stateOf(node)));
  if (serving.length < saved.length) {
    notes.push(`${formatCountOf(saved.length - serving.length, "node")} left out for not running.`);
  }
  for (const node of serving) {
    const total = node.object("totalResource");
    // What is free is negative on a node that is overcommitted.
    const sum = (used: string, free: string) =>
      Math.max(0, Math.round((node.count(used) ?? node.missing(used)) + (node.number(free) ?? 0)));
    const labels = node.values.nodeLabels;
    nodes.push({
      count: 1,
      name: node.text("nodeHostName") ?? node.text("id") ?? node.missing("id"),
      rack: node.text("rack"),
      label: [labels].flat().find((label) => typeof label === "string"),
      memory: total?.count("memory") ?? sum("usedMemoryMB", "availMemoryMB"),
      vcores: total?.count("vCores") ?? sum("usedVirtualCores", "availableVirtualCores"),
    });
  }
}

function stateOf(node: Fields): string {
  const state = node.text("state")?.toUpperCase() ?? "RUNNING";
  if (NODE_STATES.some((known) => known === state)) return state;
  throw node.error("state", `must be one of ${NODE_STATES.join(", ")}, not ${quote(state)}`);
}

/** One host may run several NodeManagers, and two racks may use one name. Repeats get -2, -3, ... */
function nameApart(nodes: NodeGroup[]) {
  const taken = new Set(nodes.map(({ name }) => name));
  const last = new Map<string | undefined, number>();
  for (const node of nodes) {
    let number = (last.get(node.name) ?? 0) + 1;
    while (number > 1 && taken.has(`${node.name}-${number}`)) number++;
    last.set(node.name, number);
    if (number > 1) node.name = `${node.name}-${number}`;
  }
}
