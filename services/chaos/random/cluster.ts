/** A small random cluster, shaped like the YAML. Its timeouts are short, so that faults outlast them. */
import type { Dice } from "./dice.ts";

type SchedulerType = "capacity" | "fair";

const seconds = (dice: Dice, ...choices: number[]) => `${dice.pick(choices)}s`;

export function randomCluster(dice: Dice): object {
  const type = dice.pick(["capacity", "fair"]);
  return {
    name: "chaos",
    policy: dice.pick(["planned", "hadoop"]),
    notices: dice.maybe(0.2, dice.pick(["full", "hadoop"])),
    cluster: {
      nodes: dice.several(1, 4, () => ({
        memory: `${dice.pick([4, 4, 6, 8])}GB`,
        rack: dice.pick(["r1", "r2"]),
      })),
      amHeartbeat: dice.maybe(0.3, dice.pick(["500ms", "3s"])),
      rms: dice.pick([1, 2]),
      lease: seconds(dice, 5, 10),
      recoveryWait: seconds(dice, 0, 3, 10),
      nodeExpiry: seconds(dice, 10, 30),
      amExpiry: seconds(dice, 15, 30),
      allocationExpiry: seconds(dice, 8, 30),
      maxAttempts: dice.pick([2, 10, 10]),
    },
    scheduler: {
      type,
      resources: dice.maybe(0.25, "dominant"),
      correctAsks: dice.maybe(0.3, dice.chance(0.5)),
      queues: randomQueues(dice, type),
    },
    preemption: randomPreemption(dice),
  };
}

function randomQueues(dice: Dice, type: SchedulerType): object {
  const queue = (percent: number) => ({
    ...(type === "capacity" ? capacityQueue(dice, percent) : fairQueue(dice, percent)),
    preemptable: dice.maybe(0.05, false),
  });
  const first = dice.pick([25, 50, 75]);
  const nested = dice.maybe(0.3, { c: queue(50), d: queue(50) });
  return {
    a: queue(first),
    b: nested ? { ...share(type, 100 - first), queues: nested } : queue(100 - first),
  };
}

function share(type: SchedulerType, percent: number): object {
  return type === "capacity" ? { capacity: percent } : { weight: percent / 25 };
}

function capacityQueue(dice: Dice, percent: number): object {
  return {
    ...share("capacity", percent),
    maxCapacity: dice.maybe(0.1, 80),
    userLimitFactor: dice.maybe(0.1, 3),
    order: dice.maybe(0.2, "fair"),
  };
}

function fairQueue(dice: Dice, percent: number): object {
  return {
    ...share("fair", percent),
    min: dice.maybe(0.15, "2GB"),
    max: dice.maybe(0.1, "6GB"),
    timeouts: dice.maybe(0.2, "5s"),
    maxRunningApps: dice.maybe(0.1, 1),
  };
}

function randomPreemption(dice: Dice): object {
  return {
    interval: seconds(dice, 1, 3),
    grace: seconds(dice, 0, 2, 5, 15),
    contract: dice.pick(["strict", "negotiable"]),
    balanceAfter: dice.maybe(0.15, "10s"),
    withinQueue: dice.maybe(0.3, dice.chance(0.7)),
    penalty: dice.maybe(0.1, dice.pick(["auto", "5s"])),
    hadoop: dice.maybe(0.6, {
      totalPerRound: 1,
      terminationFactor: 1,
      lazy: dice.maybe(0.3, true),
      selectReserved: dice.maybe(0.3, true),
      intraQueue: dice.maybe(0.3, { enabled: true }),
    }),
  };
}
