/** Lazy preemption (YARN-4108): containers whose wait is over, and that die only when their room is used. */
import { NOTHING, type Resource } from "../../../../../shared/protocol/resource.ts";
import type { Account } from "../../../ledger/account.ts";
import type { Ask, Container, Node } from "../../../policy.ts";
import { type Measure, minus, plus } from "../measure.ts";

export class Killables {
  readonly containers = new Set<Container>();
  /** Rises with each new one, since it can make a placement possible. */
  version = 0;
  private readonly totals = new WeakMap<Account | Node, Resource>();
  /** The notice that ran out. The RM can put one of its own in its place, as when a node shrinks. */
  private readonly notices = new WeakMap<Container, Container["notice"]>();

  /** Their total on a node, or in and below a queue. */
  of(owner: Account | Node): Resource {
    return (this.containers.size > 0 && this.totals.get(owner)) || NOTHING;
  }

  add(container: Container): void {
    if (this.containers.has(container)) return;
    this.containers.add(container);
    this.notices.set(container, container.notice);
    this.post(container, plus);
    this.version++;
  }

  remove(container: Container): void {
    if (this.containers.delete(container)) this.post(container, minus);
  }

  /** Forgets those that may no longer be killed. */
  prune(): void {
    for (const container of this.containers) if (!this.mayKill(container)) this.remove(container);
  }

  /** Those on the node that must die for the ask to fit, if they are enough. Its own AM is never one. */
  toMakeRoom({ size, app }: Ask, node: Node, measure: Measure): Container[] | undefined {
    let room = node.free;
    if (!measure.fits(size, plus(room, this.of(node)))) return undefined;
    const victims: Container[] = [];
    for (const container of node.containers) {
      if (measure.fits(size, room)) break;
      if (!this.mayKill(container) || (container.am && container.app === app)) continue;
      victims.push(container);
      room = plus(room, container.size);
    }
    return measure.fits(size, room) ? victims : undefined;
  }

  private mayKill(container: Container): boolean {
    return this.containers.has(container) && this.notices.get(container) === container.notice;
  }

  private post({ node, account, size }: Container, change: typeof plus): void {
    this.totals.set(node, change(this.totals.get(node) ?? NOTHING, size));
    for (let owner: Account | undefined = account; owner; owner = owner.parent) {
      this.totals.set(owner, change(this.totals.get(owner) ?? NOTHING, size));
    }
  }
}
