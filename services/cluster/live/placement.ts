/** Which process an actor runs in. */
import { availableParallelism } from "node:os";
import { laneOf } from "../../../shared/runtime/nats/bundles.ts";
import { beatPhaseMs } from "../../../shared/runtime/random.ts";
import type { Scenario } from "../../../shared/scenario/model.ts";
import { needsOwnProcess, nmAddress } from "../cast.ts";
import type { Part } from "./control.ts";
import type { Hosts } from "./hosts.ts";
import { alone, lodger, type Presence } from "./presence.ts";

/** Undefined if no host can take the actor. */
export type Placement = (part: Part) => Presence | undefined;

/** Past four hosts of a kind, the RM is what holds a run back. */
export const LANES = Math.max(1, Math.min(4, availableParallelism() - 1));

/** How many actors are worth a core. */
const PER_HOST = { nm: 2500, am: 500 };

/** Each RM has a process of its own, as has whoever a kill or a pause can hit. The rest share warm hosts. */
export function childPlacement(scenario: Scenario, hosts: Hosts, isolate: boolean): Placement {
  const pool = (role: "nm" | "am", actors: number) => {
    const wanted = Math.min(Math.ceil(actors / PER_HOST[role]), LANES);
    const length = isolate ? 0 : Math.max(1, wanted);
    return Array.from({ length }, (_, index) => hosts.start(`${role}-host${index + 1}`));
  };
  const pools = { nm: pool("nm", scenario.nodes.length), am: pool("am", scenario.apps.length) };
  if (isolate || scenario.faults.some((fault) => fault.do === "kill" || fault.do === "pause"))
    hosts.keepSpare();

  return (part) => {
    const own = () => alone(hosts.start(part.address), hosts);
    if (part.role === "rm") return own();
    const name = part.role === "nm" ? part.options.node.name : part.job.name;
    // An NM thus goes back to the same host, where its commands may still be running.
    const host = pools[part.role][laneOf(part.address, LANES) % pools[part.role].length];
    if (!host || needsOwnProcess(scenario, part.role, name)) return own();
    return lodger(host, part.address);
  };
}

/** NMs that start in this order lie in memory as their beats visit them, which saves a large host a third of its time. */
export function inOrderOfBeats({ nodes, seed, cluster }: Scenario) {
  return nodes
    .map((node, index) => {
      const address = nmAddress(index);
      return { node, address, phaseMs: beatPhaseMs(seed, address, cluster.heartbeatMs) };
    })
    .sort((one, other) => one.phaseMs - other.phaseMs);
}

export function inProcessPlacement(hosts: Hosts): Placement {
  const host = hosts.startHere("cluster");
  return (part) => lodger(host, part.address);
}
