/** The way back from the model to a scenario's YAML shape. Defaults are left out. */

import { isDeepStrictEqual } from "node:util";
import { ownValue } from "../own-value.ts";
import { DEFAULT_PARTITION } from "../protocol/resource.ts";
import { Draft, isMapping, locateIn, type Mapping } from "./draft.ts";
import type {
  AppSpec,
  Expectations,
  Fault,
  NodeSpec,
  QueueSpec,
  Quota,
  Revision,
  Scenario,
} from "./model.ts";
import { DEFAULT_RACK } from "./resolve/nodes.ts";
import { plainSettings } from "./resolve/queue-settings.ts";
import { resolveRevision } from "./resolve/revision.ts";
import { ScenarioDocument } from "./schema/document.ts";
import { readPart, spelling } from "./schema/fields.ts";
import { formatDuration, formatMemory } from "./units.ts";

/**
 * An object that `parseScenario` reads back as this scenario, less its sources and notes. Every app is listed.
 * `defaults` is the section of that name that will stand beside it, if any.
 */
export function toDocument(scenario: Scenario, defaults?: unknown): Mapping {
  const { name, description, seed, untilMs, policy, notices, cluster, nodes, apps, faults, expect } =
    scenario;
  const plainCluster = { ...plainDocument().cluster, amHeartbeatMs: cluster.heartbeatMs };
  const namer = { named: 0 };
  return {
    ...spelt({ name, description, seed, untilMs, policy }),
    ...(notices !== (policy === "hadoop" ? "hadoop" : "full") && { notices }),
    cluster: { nodes: nodeGroups(nodes, namer), ...spelt(changes(cluster, plainCluster)) },
    ...revisionOf(scenario, policy),
    ...(apps.length > 0 && { apps: apps.map((app) => appOf(app, defaults !== undefined)) }),
    ...(faults.length > 0 && { faults: faults.map((fault) => faultOf(fault, scenario, namer)) }),
    ...(expect && { expect: expectOf(expect) }),
  };
}

function plainDocument(plain: object = {}, draft = new Draft()) {
  return readPart(ScenarioDocument, draft.put([], plain, locateIn("defaults")));
}

/** Mappings whose keys are users' names, not the model's. */
const NAMED_BY_USERS = new Set(["maxRunningAppsByUser", "userWeights", "match"]);

function spelt(model: object): Mapping {
  const spell = (key: string, value: unknown): unknown => {
    if (key.endsWith("Ms") && typeof value !== "string")
      return value === null ? "forever" : formatDuration(Number(value));
    if (typeof value === "number")
      return key === "memory" ? formatMemory(value) : value === Infinity ? "unlimited" : value;
    if (Array.isArray(value)) return value.map((item) => spell("", item));
    if (!isMapping(value)) return value;
    const entries = Object.entries(value);
    return NAMED_BY_USERS.has(key)
      ? Object.fromEntries(entries.map(([name, one]) => [name, spell("", one)]))
      : spelt(value);
  };
  const given = Object.entries(model).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([key, value]) => [spelling(key), spell(key, value)]));
}

/** What differs from `plain`. A resource is kept whole. */
function changes(model: object, plain: object): Mapping {
  return Object.fromEntries(
    Object.entries(model).flatMap(([key, value]) => {
      const other = (plain as Mapping)[key];
      if (isDeepStrictEqual(value, other)) return [];
      const isSection = isMapping(value) && isMapping(other) && !("memory" in value) && key !== "submitters";
      return [[key, isSection ? changes(value, other) : value]];
    }),
  );
}

function revisionOf({ scheduler: { root, ...scheduler }, preemption }: Revision, policy: string): Mapping {
  const { type, minAllocation } = scheduler;
  const draft = new Draft();
  const plain = resolveRevision(draft, plainDocument({ policy, scheduler: { type, minAllocation } }, draft));
  const { queues, ...rootSettings } = queueOf(root, undefined, scheduler);
  return {
    scheduler: {
      ...spelt({ type, minAllocation, ...changes(scheduler, plain.scheduler) }),
      ...(Object.keys(rootSettings).length > 0 && { root: rootSettings }),
      queues,
    },
    preemption: spelt({ enabled: preemption.enabled, ...changes(preemption, plain.preemption) }),
  };
}

function queueOf(
  queue: QueueSpec,
  parent: QueueSpec | undefined,
  scheduler: Omit<Revision["scheduler"], "root">,
): Mapping {
  const { name: _name, path: _path, leaf, children, template, capacity, max, ...settings } = queue;
  const plain = plainSettings(scheduler, leaf, parent);
  const { minShareTimeoutMs, fairShareTimeoutMs, fairShareThreshold, ...changed } = changes(settings, plain);
  const timeouts = spelt({ minShareMs: minShareTimeoutMs, fairShareMs: fairShareTimeoutMs });
  const labels = [...new Set([...Object.keys(capacity), ...Object.keys(max)])].filter(Boolean);
  const shares = (label: string, maxKey: string) => {
    const [least, most] = [ownValue(capacity, label), ownValue(max, label)];
    return {
      ...(least && (parent || label) && { capacity: quotaOf(least, !label && isPlain(parent)) }),
      ...(most && { [maxKey]: quotaOf(most, true) }),
    };
  };
  return {
    ...shares(DEFAULT_PARTITION, scheduler.type === "fair" ? "max" : "maxCapacity"),
    ...(labels.length > 0 && {
      byLabel: Object.fromEntries(labels.map((label) => [label, shares(label, "maxCapacity")])),
    }),
    ...spelt({ ...changed, threshold: fairShareThreshold }),
    ...(!settings.submitters && plain.submitters && { submitters: "everyone" }),
    ...(Object.keys(timeouts).length > 0 && { timeouts }),
    ...(template && { template: queueOf(template, queue, scheduler) }),
    ...(!leaf && {
      queues: Object.fromEntries(children.map((child) => [child.name, queueOf(child, queue, scheduler)])),
    }),
  };
}

const plainFamilies = new WeakMap<QueueSpec, boolean>();

/** Whether the children's percentages may be written as bare numbers, which must add up to 100. */
function isPlain(parent: QueueSpec | undefined): boolean {
  if (!parent) return true;
  const known = plainFamilies.get(parent);
  if (known !== undefined) return known;
  const amounts = parent.children.map(({ capacity }) => capacity[DEFAULT_PARTITION]);
  const sum = amounts.reduce(
    (sofar, quota) => sofar + (quota?.memory.unit === "percent" ? quota.memory.value : 0),
    0,
  );
  plainFamilies.set(parent, Math.abs(sum - 100) < 0.01);
  return isPlain(parent);
}

function quotaOf({ memory, vcores }: Quota, mayBeBare: boolean): unknown {
  const amount = ({ unit, value }: Quota["memory"], absolute: unknown) =>
    unit === "absolute" ? absolute : `${value}${unit === "percent" ? "%" : "w"}`;
  if (isDeepStrictEqual(memory, vcores)) {
    if (memory.unit === "weight") return amount(memory, undefined);
    if (memory.unit === "percent" && mayBeBare) return memory.value;
  }
  return {
    memory: amount(memory, formatMemory(memory.value)),
    vcores: amount(vcores, vcores.value === Infinity ? "unlimited" : vcores.value),
  };
}

/** Runs of alike nodes with the names that they would get anyway become one group. */
function nodeGroups(nodes: NodeSpec[], namer: { named: number }): Mapping[] {
  const groups: { count: number; name: string | undefined; node: Omit<NodeSpec, "name"> }[] = [];
  for (const { name, ...node } of nodes) {
    const isUsual = name === `n${++namer.named}`;
    const last = groups.at(-1);
    if (isUsual && last && !last.name && isDeepStrictEqual(last.node, node)) last.count++;
    else groups.push({ count: 1, name: isUsual ? undefined : name, node });
  }
  const plain = { rack: DEFAULT_RACK, label: DEFAULT_PARTITION };
  return groups.map(({ count, name, node }) =>
    spelt({ ...(name ? { name } : { count }), ...changes(node, plain) }),
  );
}

function appOf({ traced: _traced, am, tasks, ...app }: AppSpec, hasDefaults: boolean): Mapping {
  const plain = { user: "user", groups: [app.user], atMs: 0, keepContainers: false };
  return spelt({
    ...changes(app, plain),
    am: changes(am, { vcores: 1, unmanaged: false }),
    tasks: tasks.map((group) =>
      changes({ ...group, checkpoint: group.checkpoint ?? (hasDefaults ? false : undefined) }, { vcores: 1 }),
    ),
  });
}

function faultOf(
  { atMs, when, ...action }: Fault,
  { revisions, policy }: Scenario,
  namer: { named: number },
): Mapping {
  const timing = when
    ? {
        when: {
          ...when.match,
          ...spelt(
            changes({ nth: when.nth, after: when.after, delayMs: when.delayMs }, { nth: 1, delayMs: 0 }),
          ),
        },
      }
    : spelt({ atMs });
  if (action.do === "add") return { ...timing, do: action.do, nodes: nodeGroups(action.nodes, namer) };
  const revision = action.do === "refresh" && revisions[action.revision];
  if (revision) return { ...timing, do: action.do, replace: true, ...revisionOf(revision, policy) };
  const plain = {
    daemonOnly: false,
    drop: 0,
    duplicate: 0,
    delayMs: 0,
    jitterMs: 0,
    forMs: Infinity,
    am: false,
  };
  return { ...timing, ...spelt(changes(action, plain)) };
}

function expectOf({ summary, events }: Expectations): Mapping {
  const plain = { afterMs: 0, beforeMs: Infinity };
  return {
    ...summary,
    ...(events.length > 0 && { events: events.map((event) => spelt(changes(event, plain))) }),
  };
}
