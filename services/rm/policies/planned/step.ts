import { ANY } from "../../../../shared/protocol/records.ts";
import type { Ask, Cluster, Container, Node, Notice } from "../../policy.ts";
import type { Take } from "./taking.ts";

/** A claim that a round wants placed, and what must be taken for it. */
export interface Step {
  readonly ask: Ask;
  readonly node: Node;
  readonly firm: boolean;
  /** Whether room on any node could take the claim and spare its one victim. */
  readonly portable: boolean;
  takes: readonly Take[];
}

/** Warns the step's victims, and adds them to the list. */
export function warnVictims(step: Step, cluster: Cluster, victims: Container[]): void {
  const { ask, takes } = step;
  const deadlineMs = cluster.now() + cluster.preemption.graceMs;
  for (const { victim, withIt, reason } of takes) {
    const notice: Notice = {
      reason,
      deadlineMs,
      contract: victim.am ? "strict" : cluster.preemption.contract,
      for: ask.account?.queue,
      forApp: ask.app,
      substitute: victim.am ? undefined : substituteFor(victim, step),
    };
    for (const task of withIt) {
      cluster.warn(task, { ...notice, reason: "with-am" });
      victims.push(task);
    }
    cluster.warn(victim, notice);
    victims.push(victim);
  }
}

function substituteFor({ size, node }: Container, { ask, portable }: Step): Notice["substitute"] {
  if (!portable) return { resourceName: node.id, capability: size };
  const memory = Math.max(size.memory, ask.size.memory);
  return { resourceName: ANY, capability: { memory, vcores: Math.max(size.vcores, ask.size.vcores) } };
}
