/** YARN-6432: whom each node's victims were marked for. It is a first claim, and not a lock. */
import { NONE } from "../../../../../shared/protocol/lists.ts";
import type { Resource } from "../../../../../shared/protocol/resource.ts";
import type { App, AppAccount, Node } from "../../../policy.ts";
import { plus, remainder, sumOf } from "../measure.ts";
import { type Hunger, isNothing } from "./starvation.ts";

export interface Earmark {
  readonly account: AppAccount;
  /** Of the attempt that it was made for. */
  readonly hunger: Hunger;
  amount: Resource;
}

export class Earmarks {
  private readonly byNode = new Map<Node, readonly Earmark[]>();

  /** Oldest first. The list is never changed, so earmarks may go while it is walked. */
  on(node: Node): readonly Earmark[] {
    return (this.byNode.size > 0 && this.byNode.get(node)) || NONE;
  }

  /** That of the app's current attempt. */
  find(node: Node, { attempt }: App): Earmark | undefined {
    return this.on(node).find(({ hunger }) => hunger.attempt === attempt);
  }

  total(node: Node): Resource {
    return sumOf(this.on(node), ({ amount }) => amount);
  }

  add(node: Node, account: AppAccount, hunger: Hunger, amount: Resource): void {
    const earmark = this.find(node, account.app);
    if (earmark) earmark.amount = plus(earmark.amount, amount);
    else this.byNode.set(node, [...this.on(node), { account, hunger, amount }]);
  }

  reduce(node: Node, app: App, by: Resource): void {
    const earmark = this.find(node, app);
    if (!earmark) return;
    earmark.amount = remainder(earmark.amount, by);
    if (isNothing(earmark.amount)) this.remove(node, earmark);
  }

  remove(node: Node, earmark: Earmark): void {
    const others = this.on(node).filter((other) => other !== earmark);
    if (others.length > 0) this.byNode.set(node, others);
    else this.byNode.delete(node);
  }
}
