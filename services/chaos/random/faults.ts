/** A random schedule of faults, each of which heals. Half land at a protocol moment, and half by the clock. */
import type { Call } from "../../../shared/protocol/messages.ts";
import { STORE } from "../../../shared/runtime/edge/network.ts";
import type {
  Fault,
  FaultAction,
  NodeSpec,
  Scenario,
  Target,
  Trigger,
} from "../../../shared/scenario/model.ts";
import type { Dice } from "./dice.ts";

type Match = Trigger["match"];

/** Events that name a container, and so its node and its app. */
const CONTAINER_MOMENTS: Match[] = [
  { type: "container", to: "ALLOCATED", am: false },
  { type: "container", to: "ALLOCATED" },
  { type: "container", to: "ACQUIRED", am: false },
  { type: "container", to: "ACQUIRED" },
  { type: "container", to: "RUNNING" },
  { type: "process", state: "started" },
  { type: "process", state: "exited" },
  { type: "notice" },
];

const MOMENTS: Match[] = [
  ...CONTAINER_MOMENTS,
  { type: "container", to: "KILLED" },
  { type: "container", to: "COMPLETED" },
  { type: "process", state: "saving" },
  { type: "process", state: "saved" },
  { type: "app" },
  { type: "attempt" },
  { type: "attempt", state: "ALLOCATED_SAVING" },
  { type: "attempt", state: "FINISHING" },
];

/** The calls that a run makes in numbers. */
const BUSY_CALLS = [
  "allocate",
  "allocate",
  "nodeHeartbeat",
  "nodeHeartbeat",
  "startContainers",
  "startContainers",
  "checkpointContainer",
  "registerNodeManager",
  "registerApplicationMaster",
  "finishApplicationMaster",
  "submitApplication",
  STORE,
] satisfies (Call | typeof STORE)[];

/** Adds faults to a scenario that is busy for about so long. */
export function withRandomFaults(dice: Dice, scenario: Scenario, busyMs: number): Scenario {
  const schedule = new Schedule(dice, scenario, busyMs);
  const faults = dice.several(1, 7, () => schedule.draw()).flat();
  return { ...scenario, faults: [...scenario.faults, ...faults], revisions: schedule.revisions };
}

class Schedule {
  readonly revisions: Scenario["revisions"];
  readonly #dice: Dice;
  readonly #scenario: Scenario;
  readonly #busyMs: number;
  #added = 0;

  constructor(dice: Dice, scenario: Scenario, busyMs: number) {
    this.#dice = dice;
    this.#scenario = scenario;
    this.#busyMs = busyMs;
    this.revisions = [...scenario.revisions];
  }

  /** One fault, and the one that undoes it if it does not end by itself. */
  draw(): Fault[] {
    const dice = this.#dice;
    const kind = dice.between(0, 99);
    if (kind < 5) return this.#overtaking();
    if (kind < 18) return [{ ...this.#blow(), when: this.#trigger(CONTAINER_MOMENTS) }];
    if (kind < 30) return this.#change(this.#atMs(), dice.pick(this.#scenario.nodes));
    if (kind < 65) return [{ ...this.#mishap(false), atMs: this.#atMs() }];
    return [{ ...this.#mishap(true), when: this.#trigger(MOMENTS) }];
  }

  /** A container is taken just as one call slows down, so that the kill overtakes that call. */
  #overtaking(): Fault[] {
    const dice = this.#dice;
    const when = { ...this.#trigger(CONTAINER_MOMENTS.slice(0, 3)), delayMs: 0 };
    const call = dice.pick(["startContainers", "startContainers", "allocate", "nodeHeartbeat"]);
    const delayMs = dice.pick([2, 4]) * this.#scenario.cluster.heartbeatMs;
    const unharmed = { target: undefined, only: undefined, drop: 0, duplicate: 0, jitterMs: 0 };
    return [
      { do: "network", call, delayMs, forMs: delayMs, ...unharmed, when },
      { ...this.#preempt(undefined), when },
    ];
  }

  /** To the triggering event's container. */
  #blow(): FaultAction {
    return this.#dice.chance(0.2) ? { do: "crash", exit: 1 } : this.#preempt(undefined);
  }

  #preempt(target: Target | undefined): FaultAction {
    const dice = this.#dice;
    return {
      do: "preempt",
      target,
      count: target ? dice.between(1, 3) : 1,
      am: target !== undefined && dice.chance(0.25),
      graceMs: dice.pick([0, 0, 0, 1000, 3000, undefined]),
      contract: dice.pick(["strict", "negotiable", undefined]),
      cancelAfterMs: dice.maybe(0.15, 2000),
    };
  }

  /** Under a trigger, the target is mostly the node or the app that the event names. */
  #mishap(triggered: boolean): FaultAction {
    const dice = this.#dice;
    const { nodes, apps } = this.#scenario;
    const nm = triggered && dice.chance(0.8) ? "nm" : `nm:${dice.pick(nodes).name}`;
    const am = triggered && dice.chance(0.8) ? "am" : `am:${dice.pick(apps).name}`;
    const target = dice.pick(["rm", nm, am]);
    const forMs = this.#spanMs();
    const kill = (victim: Target, daemonOnly = false): FaultAction => {
      return { do: "kill", target: victim, restartAfterMs: victim === am ? undefined : forMs, daemonOnly };
    };
    const kind = dice.between(0, 99);
    if (kind < 22) return kill(target);
    if (kind < 28) return kill(nm, true);
    if (kind < 30) return kill("nats");
    if (kind < 42) return { do: "pause", target, forMs };
    if (kind < 58) {
      const from = dice.maybe(0.4, [
        target === "rm" ? dice.pick([nm, am]) : dice.pick(["rm", "rm", target === nm ? am : nm]),
      ]);
      return {
        do: "partition",
        target: [target],
        from,
        oneWay: dice.pick(["in", "out", undefined, undefined]),
        forMs,
      };
    }
    if (kind < 82) return this.#badNetwork(target, forMs);
    if (kind < 86)
      return { do: "checkpoint", target: nm, slowMs: dice.pick([0, 5000]), fail: dice.chance(0.5), forMs };
    if (kind < 91) return { do: "unhealthy", target: nm, forMs };
    if (kind < 94) return { do: "killApp", target: am };
    return this.#preempt(am);
  }

  #badNetwork(target: Target, forMs: number): FaultAction {
    const dice = this.#dice;
    const call = dice.maybe(0.5, dice.pick(BUSY_CALLS));
    const { heartbeatMs } = this.#scenario.cluster;
    return {
      do: "network",
      target: dice.maybe(0.3, [target]),
      call,
      only: dice.maybe(0.4, dice.pick(["request", "reply"])),
      drop: dice.pick([0, 0.1, 0.4, call ? 1 : 0.2]),
      duplicate: dice.pick([0, 0.2, 1]),
      delayMs: dice.pick([0, 0, 0.5, 3]) * heartbeatMs,
      jitterMs: dice.pick([0, 0.2, 2, 6]) * heartbeatMs,
      forMs,
    };
  }

  /** What an operator does to a cluster, and later takes back. */
  #change(atMs: number, node: NodeSpec): Fault[] {
    const dice = this.#dice;
    const target = `nm:${node.name}`;
    const laterMs = atMs + this.#spanMs();
    const timeoutMs = dice.pick([0, 5000, Infinity]);
    const kind = dice.between(0, 9);
    if (kind < 4) {
      const resize = { do: "resize", target, vcores: undefined, timeoutMs } as const;
      return [
        { ...resize, memory: Math.floor(node.memory * dice.pick([0.25, 0.5, 1.5])), atMs },
        { ...resize, memory: node.memory, atMs: laterMs },
      ];
    }
    if (kind < 7) {
      return [
        { do: "decommission", target, timeoutMs, atMs },
        { do: "recommission", target, atMs: laterMs },
      ];
    }
    if (kind < 8) return [{ do: "add", nodes: [{ ...node, name: `spare${++this.#added}` }], atMs }];
    const { scheduler, preemption } = this.#scenario;
    const toggled = { scheduler, preemption: { ...preemption, enabled: !preemption.enabled } };
    const revision = this.revisions.push(toggled, { scheduler, preemption }) - 2;
    return [
      { do: "refresh", revision, atMs },
      { do: "refresh", revision: revision + 1, atMs: laterMs },
    ];
  }

  #trigger(moments: Match[]): Trigger {
    const dice = this.#dice;
    const delayMs = dice.pick([0, 0, 0, 0.5, 1.5]) * this.#scenario.cluster.heartbeatMs;
    return { match: dice.pick(moments), nth: dice.between(1, dice.pick([2, 5, 12])), delayMs };
  }

  #atMs(): number {
    return this.#dice.between(0, Math.ceil(this.#busyMs / 100)) * 100;
  }

  /** From a blink to past the lease, and past each expiry. */
  #spanMs(): number {
    const { heartbeatMs, leaseMs, nodeExpiryMs, amExpiryMs } = this.#scenario.cluster;
    const scaleMs = this.#dice.pick([
      heartbeatMs,
      3 * heartbeatMs,
      leaseMs,
      leaseMs,
      nodeExpiryMs,
      amExpiryMs,
    ]);
    return Math.round(scaleMs * this.#dice.pick([0.5, 1, 1.5, 2]));
  }
}
