/** Rounds of `planned` in a real RM, on a full cluster. The NMs, AMs and clock are played by hand. */
import { GB, RmRig, row, size } from "../support/rm-rig.ts";
import { range } from "./spread.ts";

export const FULL_SIZE = { nodes: 20_000, queues: 1000, asks: 10_000 };
const NODE_GB = 10;
const ROUND_MS = 3000;
const ROUNDS_OF_GRACE = 5;

const flat = (leaves, spec = (_index) => ({})) =>
  Object.fromEntries(leaves.map((name, index) => [name, spec(index)]));
const halves = (list) => [list.slice(0, list.length >> 1), list.slice(list.length >> 1)];

/** A binary tree in which each leaf has a neighbour from the other half of the list. */
function binary(leaves) {
  if (leaves.length <= 2) return flat(leaves);
  const [even, odd] = [0, 1].map((side) => leaves.filter((_, index) => index % 2 === side));
  return { [`l${even.length}${even[0]}`]: { queues: binary(even) }, [`r${odd[0]}`]: { queues: binary(odd) } };
}

/** Ten leaves to a parent, half of them from each half of the list. */
function inTens(leaves, spec) {
  const parents = leaves.length / 10;
  const below = (parent) => flat(leaves.filter((_, index) => index % parents === parent));
  return Object.fromEntries(range(parents, (parent) => [`p${parent}`, { ...spec, queues: below(parent) }]));
}

const sized = (id) => ({ allocationRequestId: id, capability: size(1 + (id % 4)) });
const oneEach = (count) => range(count, (id) => row("*", 1, sized(id)));

/** How each shape differs from equal leaves, with an app in each, and asks for one container of 1 to 4 GB. */
export const SHAPES = {
  "Equal queues": {},
  "Nothing can be taken": { queues: (leaves) => flat(leaves, () => ({ preemptable: false })) },
  "A tree ten deep": { queues: binary },
  "Parents at their maxima": { queues: (leaves) => inTens(leaves, { maxCapacity: 1000 / leaves.length }) },
  "The fair scheduler": { type: "fair" },
  "One leaf, within which apps take": { leaves: 1, withinQueue: true },
  "Two huge apps": { leaves: 2, apps: 2, rows: (count) => range(4, (id) => row("*", count / 4, sized(id))) },
  "Two huge apps, one ask a container": { leaves: 2, apps: 2 },
  "Asks that name hosts": {
    rows: (count, host) =>
      range(count, (id) =>
        ["*", "/r1", host(), host(), host()].map((place) => row(place, 1, sized(id))),
      ).flat(),
  },
  "Ten labels": {
    labels: 10,
    queues: (leaves) =>
      flat(leaves, (index) => ({ byLabel: { [`label${index % 10}`]: { capacity: "1w" } } })),
  },
  "Victims of 5 GB, with leftovers": { victimGb: 5 },
};

/** Half of the apps fill the cluster, and each of the others then wants containers back. */
function contendedCluster(shape, { nodes, queues, asks }) {
  const { type, withinQueue, labels = 0, victimGb = 1, rows = oneEach } = shape;
  const leaves = range(shape.leaves ?? queues, (index) => `q${index}`);
  const labelOf = (index) => (labels ? `label${index % labels}` : "");
  const group = (index) => ({ count: nodes / (labels || 1), memory: NODE_GB * GB, label: labelOf(index) });
  const rig = new RmRig({
    cluster: { nodes: range(labels || 1, group) },
    scheduler: { type, queues: (shape.queues ?? flat)(leaves) },
    preemption: { withinQueue },
  });
  const nms = range(nodes, (index) => rig.node(index + 1, { gb: NODE_GB, label: labelOf(index) }));
  const [holders, claimants] = halves(
    range(shape.apps ?? queues, (index) =>
      rig.am(rig.submit({ queue: leaves[index % leaves.length], nodeLabelExpression: labelOf(index) }).id),
    ),
  );
  for (const am of holders) am.ask((nodes * NODE_GB) / victimGb / holders.length, victimGb);
  for (const nm of nms) nm.beat();
  let hosts = 0;
  const host = () => `n${1 + ((hosts++ * 7919) % nodes)}`;
  for (const am of claimants) am.allocate({ ask: rows(asks / claimants.length, host) });
  return { rig, nms };
}

function timeMs(rig, action) {
  rig.sent = [];
  const began = performance.now();
  action();
  return performance.now() - began;
}

/**
 * Times the first round, the slowest of those during the grace, the one with the kills, and the slowest
 * heartbeat of every node, from the first round until the claims have been filled.
 */
export function timeRounds(shape, scale = FULL_SIZE, time = timeMs) {
  const { rig, nms } = contendedCluster(shape, scale);
  rig.events = [];
  const [rounds, beats] = [[], []];
  const dying = new Map();
  const beat = (nm) => {
    const completed = (dying.get(nm) ?? []).map((kill) => ({ ...kill, state: "COMPLETE" }));
    dying.set(nm, nm.beat({ completed }).containersToCleanup);
  };
  for (let round = 0; round <= ROUNDS_OF_GRACE; round++) {
    rounds.push(time(rig, () => rig.advance(ROUND_MS)));
    beats.push(time(rig, () => nms.forEach(beat)));
  }
  beats.push(time(rig, () => nms.forEach(beat)));

  const served = rig.eventsOf("container").filter(({ to }) => to === "ALLOCATED").length;
  return {
    firstMs: rounds[0],
    standingMs: Math.max(...rounds.slice(1, -1)),
    killingMs: rounds.at(-1),
    beatsMs: Math.max(...beats),
    served,
    events: rig.events,
  };
}
