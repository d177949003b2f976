/** Workloads that nobody chose: a seed draws the settings, and cluster and work grow together with `scale`. */
import { Dice } from "../../services/chaos/random/dice.ts";
import { POLICIES_AND_SCHEDULERS } from "../support/sim.ts";
import { range, scattered } from "./spread.ts";

const NODES = 160;

function drawCluster(dice, scale) {
  const racks = dice.pick([1, 4, 8 * scale]);
  const labelled = dice.pick([0, 0, 0, 40 * scale]);
  const hosts = NODES * scale;
  const nodes = range(racks, (rack) => ({ count: hosts / racks, rack: `r${rack}`, memory: "16GB" }));
  if (labelled) nodes.push({ count: labelled, rack: "labelled", memory: "16GB", label: "gpu" });
  return { nodes, racks, hosts, labelled };
}

function drawQueues(dice, scale, type) {
  const count = dice.pick([2, 4, 4 * scale, 16 * scale]);
  const parents = dice.chance(0.4) ? 2 : 0;
  const leaf = dice.pick([
    {},
    {},
    { order: type === "fair" ? "fifo" : "fair" },
    type === "fair"
      ? { maxRunningApps: (16 * scale) / count }
      : { userLimitFactor: 1, minUserLimitPercent: 25 },
    { max: `${Math.round((1.5 * 16 * NODES * scale) / count)}GB` },
  ]);
  const names = range(count, (index) => `q${index}`);
  const leaves = (some) => Object.fromEntries(some.map((name) => [name, leaf]));
  const branch = (side) => [
    `p${side}`,
    { queues: leaves(names.filter((_, index) => index % parents === side)) },
  ];
  return { names, queues: parents ? Object.fromEntries(range(parents, branch)) : leaves(names) };
}

function drawPlaces(dice, { racks, hosts }) {
  const key = dice.pick(["prefer", "require"]);
  return dice.pick([
    () => ({}),
    () => ({}),
    (index) => ({ [key]: range(3, (copy) => `n${1 + ((index * 131 + copy * 17) % hosts)}`) }),
    (index) => ({ [key]: `/r${index % racks}` }),
  ]);
}

function drawApps(dice, scale, cluster, queues) {
  const count = dice.pick([20, 60]) * scale;
  const users = dice.pick([1, 5, 10 * scale]);
  const priorities = dice.pick([1, 1, 4]);
  const sizesGb = dice.pick([[1], [1, 2, 4], [3, 5, 7]]);
  const vcores = dice.pick([[1], [1, 4, 2]]);
  const meanGb = sizesGb.reduce((a, b) => a + b) / sizesGb.length;
  const tasks = Math.ceil((dice.pick([1, 3]) * 16 * cluster.hosts) / meanGb / count);
  const am = { unmanaged: dice.chance(0.3), onPreempt: dice.pick(["ignore", "release", "checkpoint"]) };
  const placesOf = drawPlaces(dice, cluster);
  return range(count, (index) => ({
    queue: queues[(index * 7) % queues.length],
    user: `u${index % users}`,
    priority: index % priorities,
    at: scattered(index, 60),
    am,
    tasks: {
      count: tasks,
      memory: `${sizesGb[index % sizesGb.length]}GB`,
      vcores: vcores[index % vcores.length],
      duration: `${30 + (index % 17)}s`,
      checkpoint: { save: "2s", restore: "1s" },
      ...(cluster.labelled && index % 9 === 0 ? { label: "gpu" } : placesOf(index)),
    },
  }));
}

/** A seed makes the same choices at every scale. */
export function randomMix(seed, scale) {
  const dice = new Dice(seed, "mix");
  const [policy, type] = dice.pick(POLICIES_AND_SCHEDULERS);
  const cluster = drawCluster(dice, scale);
  const { names, queues } = drawQueues(dice, scale, type);
  const delays = dice.chance(0.5);
  return {
    until: "5m",
    policy,
    cluster: { nodes: cluster.nodes },
    scheduler: {
      type,
      queues,
      resources: dice.pick(["memory", "memory", "dominant"]),
      sharedLabels: dice.chance(0.5) && cluster.labelled ? ["gpu"] : [],
      ...(type === "fair"
        ? delays && { fair: { nodeLocalityThreshold: 0.5, rackLocalityThreshold: 0.5 } }
        : !delays && { capacity: { nodeLocalityDelay: 0 } }),
    },
    preemption: { withinQueue: dice.chance(0.4) },
    apps: drawApps(dice, scale, cluster, names),
  };
}

const CROWD = 4;

/** The same work, from four times as many apps. */
export function crowdedMix(seed, scale) {
  const { apps, ...mix } = randomMix(seed, scale);
  const part = (copy) =>
    apps.map(({ tasks, ...app }, index) => ({
      ...app,
      at: scattered(index + copy * apps.length, 60),
      tasks: { ...tasks, count: Math.ceil(tasks.count / CROWD) },
    }));
  return { ...mix, apps: range(CROWD, part).flat() };
}
