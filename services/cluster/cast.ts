/** Who plays in a scenario, and at which address. */
import type { Address } from "../../shared/protocol/ids.ts";
import type { NodeSpec, Scenario, Settings, Target } from "../../shared/scenario/model.ts";

export const CLIENT: Address = "client1";

/** Both count from 0. */
export const rmAddress = (index: number): Address => `rm${index + 1}`;
export const nmAddress = (index: number): Address => `nm${index + 1}`;

export function settingsOf(scenario: Scenario): Settings & Pick<Scenario, "seed" | "nodes" | "faults"> {
  const { policy, notices, cluster, scheduler, preemption, revisions, seed, nodes, faults } = scenario;
  return { policy, notices, cluster, scheduler, preemption, revisions, seed, nodes, faults };
}

export function nodeManagerOptions(scenario: Scenario, node: NodeSpec, kept: boolean) {
  const { heartbeatMs } = scenario.cluster;
  const countsVcores = scenario.scheduler.resources === "dominant";
  return { node, heartbeatMs, countsVcores, recoverable: isRecoverable(scenario, node.name), kept };
}

/** A trigger can match a message only if messages are recorded. */
export function recordsMessages({ faults }: Scenario): boolean {
  return faults.some((fault) => fault.when?.match.type === "message");
}

/** Whether an NM must store its containers, because they can outlive it. */
export function isRecoverable({ faults }: Scenario, node: string): boolean {
  const named = `nm:${node}`;
  return faults.some(
    (fault) => fault.do === "kill" && fault.daemonOnly && (fault.target === "nm" || fault.target === named),
  );
}

/** The targets of kills and pauses. */
export function signalledTargets({ faults }: Scenario): Set<Target> {
  return new Set(
    faults.flatMap((fault) => (fault.do === "kill" || fault.do === "pause" ? fault.target : [])),
  );
}
