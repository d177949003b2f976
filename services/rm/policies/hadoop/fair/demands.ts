import { Changes } from "../../../../../shared/changes.ts";
import { NOTHING, type Resource } from "../../../../../shared/protocol/resource.ts";
import type { Attempt } from "../../../apps/attempt.ts";
import type { AppAccount } from "../../../policy.ts";
import { demandOf } from "../books.ts";

/**
 * Each attempt's demand as the last update added it up. A leaf passes over an app that holds just that much,
 * so a new AM, and then its first tasks, each wait for the next update.
 */
export class Demands {
  /** Rises when an update finds an ask that was being passed over. */
  version = 0;
  private readonly counted = new Map<AppAccount, { attempt: Attempt | undefined; demand: Resource }>();
  private readonly changed = new Changes<AppAccount>();

  accountChanged(account: AppAccount): void {
    this.changed.add(account);
  }

  update(): void {
    for (const account of this.changed.take()) {
      if (account.asks.length > 0 && this.seemsMet(account)) this.version++;
      const { attempt, admitted } = account.app;
      if (admitted) this.counted.set(account, { attempt, demand: demandOf(account) });
      else this.counted.delete(account);
    }
  }

  seemsMet(account: AppAccount): boolean {
    const counted = this.counted.get(account);
    const { memory, vcores } = counted && counted.attempt === account.app.attempt ? counted.demand : NOTHING;
    return memory === account.used.memory && vcores === account.used.vcores;
  }
}
