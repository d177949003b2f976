/** Lazy preemption (YARN-4108): containers whose wait is over, and that die only when their room is used. */
import { NOTHING, type Resource } from "../../../../../shared/protocol/resource.ts";
import type { Account } from "../../../ledger/account.ts";
import type { Container, Node } from "../../../policy.ts";
import { type Measure, minus, plus } from "../measure.ts";

export class Killables {
  readonly containers = new Set<Container>();
  /** Rises with each new one, since it can make a placement possible. */
  version = 0;
  private readonly totals = new WeakMap<Account | Node, Resource>();

  /** Their total on a node, or in and below a queue. */
  of(owner: Account | Node): Resource {
    return (this.containers.size > 0 && this.totals.get(owner)) || NOTHING;
  }

  add(container: Container): void {
    if (this.containers.has(container)) return;
    this.containers.add(container);
    this.post(container, plus);
    this.version++;
  }

  remove(container: Container): void {
    if (this.containers.delete(container)) this.post(container, minus);
  }

  /** Those on the node that must die for the size to fit, if they are enough. */
  toMakeRoom(size: Resource, node: Node, measure: Measure): Container[] | undefined {
    let room = node.free;
    if (!measure.fits(size, plus(room, this.of(node)))) return undefined;
    const victims: Container[] = [];
    for (const container of node.containers) {
      if (measure.fits(size, room)) break;
      if (!this.containers.has(container)) continue;
      victims.push(container);
      room = plus(room, container.size);
    }
    return victims;
  }

  private post({ node, account, size }: Container, change: typeof plus): void {
    this.totals.set(node, change(this.totals.get(node) ?? NOTHING, size));
    for (let owner: Account | undefined = account; owner; owner = owner.parent) {
      this.totals.set(owner, change(this.totals.get(owner) ?? NOTHING, size));
    }
  }
}
