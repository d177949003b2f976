import { NOTHING, type Resource } from "../../../../../shared/protocol/resource.ts";
import type { AppAccount } from "../../../policy.ts";
import { demandOf } from "../books.ts";

/**
 * Each app's demand as the last update added it up. A leaf passes over an app that holds just that much,
 * so a new AM, and then its first tasks, each wait for the next update.
 */
export class Demands {
  /** Rises when an update finds an ask that was being passed over. */
  version = 0;
  private readonly counted = new WeakMap<AppAccount, Resource>();
  private readonly changed = new Set<AppAccount>();

  accountChanged(account: AppAccount): void {
    this.changed.add(account);
  }

  update(): void {
    for (const account of this.changed) {
      if (account.asks.length > 0 && this.seemsMet(account)) this.version++;
      this.counted.set(account, demandOf(account));
    }
    this.changed.clear();
  }

  seemsMet(account: AppAccount): boolean {
    const { memory, vcores } = this.counted.get(account) ?? NOTHING;
    return memory === account.used.memory && vcores === account.used.vcores;
  }
}
