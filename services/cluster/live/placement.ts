/** Which process an actor runs in. */
import { availableParallelism } from "node:os";
import { once } from "../../../shared/once.ts";
import { laneOf } from "../../../shared/runtime/nats/bundles.ts";
import { beatPhaseMs } from "../../../shared/runtime/random.ts";
import type { Scenario } from "../../../shared/scenario/model.ts";
import { nmAddress, signalledTargets } from "../cast.ts";
import type { Part } from "./control.ts";
import type { HostHandle } from "./host-handle.ts";
import type { Hosts } from "./hosts.ts";
import { alone, lodger, type Presence } from "./presence.ts";

/** Undefined if no host can take the actor. */
export type Placement = (part: Part) => Presence | undefined;

/** Past four hosts of a kind, the RM is what holds a run back. */
export const LANES = Math.max(1, Math.min(4, availableParallelism() - 1));

/** How many actors are worth a core. */
const PER_HOST = { nm: 2500, am: 500 };

/** Of NMs, and again of AMs. Each takes some 60 MB, and a fault that names no node can hit thousands. */
const MOST_ALONE = 32;
export const MOST_ISOLATED = 500;

/** Each RM has a process of its own, as has whoever a kill or a pause can hit, up to a limit. The rest share hosts. */
export function childPlacement(scenario: Scenario, hosts: Hosts, isolate: boolean): Placement {
  const pool = (role: "nm" | "am", actors: number) =>
    once(() => {
      const length = Math.max(1, Math.min(Math.ceil(actors / PER_HOST[role]), LANES));
      return Array.from({ length }, (_, index) => hosts.start(`${role}-host${index + 1}`));
    });
  const pools = { nm: pool("nm", scenario.nodes.length), am: pool("am", scenario.apps.length) };
  if (!isolate) for (const warmUp of Object.values(pools)) warmUp();
  const signalled = signalledTargets(scenario);
  if (isolate || signalled.size > 0) hosts.keepSpare();
  const loneNodes = loneNodesOf(scenario, signalled);
  let amHosts: HostHandle[] = [];

  const livesAlone = (part: Exclude<Part, { role: "rm" }>) => {
    if (part.role === "nm") return isolate || loneNodes.has(part.options.node.name);
    amHosts = amHosts.filter(({ dismissed }) => !dismissed);
    if (isolate) return amHosts.length < MOST_ISOLATED;
    return (signalled.has("am") || signalled.has(`am:${part.job.name}`)) && amHosts.length < MOST_ALONE;
  };

  return (part) => {
    if (part.role !== "rm" && !livesAlone(part)) {
      const shared = pools[part.role]();
      // An NM thus goes back to the same host, where its commands may still be running.
      return lodger(shared[laneOf(part.address, LANES) % shared.length] as HostHandle, part.address);
    }
    const host = hosts.start(part.address);
    if (part.role === "am") amHosts.push(host);
    return alone(host, hosts);
  };
}

/** Every node that a fault can hit or, if those are too many, the first that faults name. */
function loneNodesOf({ nodes, faults }: Scenario, signalled: ReadonlySet<string>): Set<string> {
  const all = [...nodes, ...faults.flatMap((fault) => (fault.do === "add" ? fault.nodes : []))];
  const named = all.filter(({ name }) => signalled.has(`nm:${name}`));
  const exposed = signalled.has("nm") && all.length <= MOST_ALONE ? all : named;
  return new Set(exposed.slice(0, MOST_ALONE).map(({ name }) => name));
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
