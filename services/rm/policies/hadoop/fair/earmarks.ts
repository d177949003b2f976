/** YARN-6432: whom each node's victims were marked for. It is a first claim, and not a lock. */
import { NOTHING, type Resource } from "../../../../../shared/protocol/resource.ts";
import type { Attempt } from "../../../apps/attempt.ts";
import type { Node } from "../../../policy.ts";
import { plus, remainder, sumOf } from "../measure.ts";
import { isNothing } from "./starvation.ts";

export class Earmarks {
  private readonly byNode = new Map<Node, Map<Attempt, Resource>>();

  /** Oldest first. Undefined if the node has none. */
  on(node: Node): ReadonlyMap<Attempt, Resource> | undefined {
    return this.byNode.size === 0 ? undefined : this.byNode.get(node);
  }

  total(node: Node): Resource {
    return sumOf(this.on(node)?.values() ?? [], (amount) => amount);
  }

  add(node: Node, attempt: Attempt, amount: Resource): void {
    const marks = this.byNode.get(node) ?? new Map<Attempt, Resource>();
    marks.set(attempt, plus(marks.get(attempt) ?? NOTHING, amount));
    this.byNode.set(node, marks);
  }

  reduce(node: Node, attempt: Attempt, by: Resource): void {
    const marks = this.byNode.get(node);
    const amount = marks?.get(attempt);
    if (!marks || !amount) return;
    const left = remainder(amount, by);
    if (isNothing(left)) marks.delete(attempt);
    else marks.set(attempt, left);
    if (marks.size === 0) this.byNode.delete(node);
  }
}
