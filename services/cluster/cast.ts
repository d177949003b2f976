/** Who plays in a scenario, and at which address. */
import type { Address } from "../../shared/protocol/ids.ts";
import type { Fault, NodeSpec, Scenario, Settings } from "../../shared/scenario/model.ts";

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
export function isRecoverable(scenario: Scenario, node: string): boolean {
  return scenario.faults.some(
    (fault) => fault.do === "kill" && fault.daemonOnly && signals(fault, "nm", node),
  );
}

/** Whether a kill or a pause can hit the NM of this node, or the AM of this app. */
export function needsOwnProcess(scenario: Scenario, role: "nm" | "am", name: string): boolean {
  return scenario.faults.some((fault) => signals(fault, role, name));
}

function signals(fault: Fault, role: "nm" | "am", name: string): boolean {
  if (fault.do !== "kill" && fault.do !== "pause") return false;
  return fault.target === role || fault.target === `${role}:${name}`;
}
