import { ANY } from "../../../../shared/protocol/records.ts";
import type { Ask, Cluster, Container, Node, Notice } from "../../policy.ts";
import type { Take } from "./search.ts";

/** A claim that a round wants placed, and what must be taken for it. */
export interface Step {
  readonly ask: Ask;
  readonly node: Node;
  readonly firm: boolean;
  /** Whether room on any node could take the claim and spare its one victim. */
  readonly portable: boolean;
  takes: readonly Take[];
}

export function noticesOf({ ask, portable, takes }: Step, cluster: Cluster): [Container, Notice][] {
  const { graceMs, contract } = cluster.preemption;
  const common = { deadlineMs: cluster.now() + graceMs, for: ask.account?.queue, forApp: ask.app };
  return takes.flatMap(({ victim, withIt, reason }): [Container, Notice][] => {
    if (victim.am) {
      const strict = { ...common, contract: "strict" } as const;
      const tasks = withIt.map((task): [Container, Notice] => [task, { ...strict, reason: "with-am" }]);
      return [...tasks, [victim, { ...strict, reason }]];
    }
    const { size } = victim;
    const either = {
      memory: Math.max(size.memory, ask.size.memory),
      vcores: Math.max(size.vcores, ask.size.vcores),
    };
    const substitute = portable
      ? { resourceName: ANY, capability: either }
      : { resourceName: victim.node.id, capability: size };
    return [[victim, { ...common, reason, contract, substitute }]];
  });
}
