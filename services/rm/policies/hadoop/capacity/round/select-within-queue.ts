/** Intra-queue preemption: moves room between one leaf's apps, by priority and by user limit. */
import { NOTHING, type Resource } from "../../../../../../shared/protocol/resource.ts";
import { minus, plus, remainder, sumOf, times } from "../../measure.ts";
import type { Allotment } from "./ideal.ts";
import type { Goal, Selection } from "./selection.ts";
import type { AppView, LeafView } from "./snapshot.ts";

interface UserAccount {
  readonly limit: Resource;
  used: Resource;
  amUsed: Resource;
  ideal: Resource;
  picked: Resource;
  /** Whether all that it holds over its limit is spoken for. */
  drained: boolean;
}

interface AppAccount {
  readonly app: AppView;
  readonly user: UserAccount;
  picked: Resource;
  ideal: Resource;
  wants: Resource;
  canGive: Resource;
  /** The part of `canGive` that some other app may have. */
  gives: Resource;
}

export function selectWithinQueues(selection: Selection): void {
  const { measure, tuning } = selection;
  // Every leaf plans on the same budget before any of them spends it.
  const plans = selection.partitions
    .flatMap(({ leaves }) => [...leaves.values()])
    .flatMap((from) => {
      const { leaf, used, guarantee } = from.queue;
      if (!from.wanted || !leaf?.preemptable || !leaf.preemptableWithin) return [];
      if (measure.positive(guarantee) && measure.divide(used, guarantee) < tuning.intraQueue.minThreshold)
        return [];
      return leaf.apps().length > 1 ? [new LeafPlan(selection, from, leaf)] : [];
    });
  for (const plan of plans) plan.pick();
}

function openAccounts(leaf: LeafView): AppAccount[] {
  const users = new Map<string, UserAccount>();
  return leaf.apps().map((app) => {
    const user = users.get(app.user) ?? {
      limit: leaf.userLimit(app.user),
      used: NOTHING,
      amUsed: NOTHING,
      ideal: NOTHING,
      picked: NOTHING,
      drained: false,
    };
    users.set(app.user, user);
    user.used = plus(user.used, plus(app.used, app.reserved));
    user.amUsed = plus(user.amUsed, app.amUsed);
    return { app, user, picked: NOTHING, ideal: NOTHING, wants: NOTHING, canGive: NOTHING, gives: NOTHING };
  });
}

class LeafPlan {
  private readonly selection: Selection;
  private readonly from: Allotment;
  private readonly limitsFirst: boolean;
  private readonly worstFirst: AppAccount[];

  constructor(selection: Selection, from: Allotment, leaf: LeafView) {
    this.selection = selection;
    this.from = from;
    this.limitsFirst = selection.tuning.intraQueue.order === "userlimit_first";
    const bestFirst = this.rank(openAccounts(leaf), leaf.fairOrder && this.limitsFirst);
    this.worstFirst = bestFirst.toReversed();
    this.findIdeals(bestFirst);
    this.findSurpluses();
    for (const wanter of bestFirst) {
      if (!selection.measure.positive(wanter.wants)) continue;
      for (const giver of this.worstFirst) this.match(wanter, giver);
    }
    // Hadoop takes each earlier pick off every app of the leaf, not just off its owner.
    for (const [occupant, pick] of selection.picks) {
      if (pick.from !== from) continue;
      for (const account of bestFirst) account.gives = selection.deducted(account.gives, occupant);
    }
  }

  pick(): void {
    const { selection, from, limitsFirst } = this;
    const amount = sumOf(this.worstFirst, (account) => account.gives);
    const conservative = selection.tuning.intraQueue.conservativeDrf;
    const goal: Goal = { reason: "within-queue", from, forQueue: from.queue.path, amount, conservative };
    for (const { app, user, gives } of this.worstFirst) {
      if (!selection.measure.positive(gives)) continue;
      for (const container of selection.candidates(app.occupants())) {
        if (container.am) continue;
        const after = minus(user.used, container.size);
        if (limitsFirst && !selection.measure.exceeds(after, user.limit)) break;
        if (selection.tryPick(container, goal)) user.used = after;
      }
    }
  }

  private rank(accounts: AppAccount[], byUse: boolean): AppAccount[] {
    const tasksOf = ({ user }: AppAccount) => minus(user.used, user.amUsed);
    return accounts.sort((a, b) => {
      if (!byUse) return b.app.priority - a.app.priority || a.app.serial - b.app.serial;
      if (a.user === b.user) return 0;
      return this.selection.measure.compare(tasksOf(a), tasksOf(b)) || a.app.serial - b.app.serial;
    });
  }

  private findIdeals(bestFirst: readonly AppAccount[]): void {
    const { measure, picks, tuning } = this.selection;
    const ams = sumOf(bestFirst, ({ app }) => app.amUsed);
    let pool = minus(minus(this.from.queue.used, this.from.target), ams);
    for (const account of bestFirst) {
      if (!(tuning.intraQueue.conservativeDrf ? measure.allPositive(pool) : measure.positive(pool))) return;
      const { app, user } = account;
      if (picks.size > 0)
        account.picked = sumOf(app.occupants(), (one) => (picks.has(one) ? one.size : NOTHING));
      user.picked = plus(user.picked, account.picked);
      const taskLimit = minus(user.limit, user.amUsed);
      if (!measure.exceeds(taskLimit, user.ideal)) continue;
      const keeps = minus(minus(app.used, app.amUsed), account.picked);
      account.ideal = measure.min(pool, measure.min(plus(keeps, app.pending), minus(taskLimit, user.ideal)));
      user.ideal = plus(user.ideal, account.ideal);
      if (measure.exceeds(account.ideal, keeps)) account.wants = minus(account.ideal, keeps);
      pool = remainder(pool, account.ideal);
    }
  }

  private findSurpluses(): void {
    const { measure, budget, tuning, snapshot } = this.selection;
    const { queue, target } = this.from;
    const allowable = times(queue.guarantee, Math.fround(tuning.intraQueue.maxAllowable));
    let limit = measure.min(measure.exceeds(allowable, target) ? minus(allowable, target) : NOTHING, budget);
    const margin = this.limitsFirst ? snapshot.minAllocation : NOTHING;
    for (const account of this.worstFirst) {
      if (!measure.positive(limit)) return;
      const { app, ideal, picked } = account;
      account.canGive = measure.min(
        remainder(app.used, [ideal, picked, app.amUsed, margin].reduce(plus)),
        limit,
      );
      limit = remainder(limit, account.canGive);
    }
  }

  private match(wanter: AppAccount, giver: AppAccount): void {
    const { measure } = this.selection;
    if (!measure.positive(wanter.wants) || !measure.exceeds(giver.canGive, giver.gives)) return;
    const { user } = giver;
    let available = minus(giver.canGive, giver.gives);
    if (user === wanter.user) {
      if (giver.app.priority >= wanter.app.priority) return;
    } else if (!measure.exceeds(user.used, user.limit)) {
      if (this.limitsFirst) return;
    } else if (giver.app.priority === wanter.app.priority) {
      const overLimit = user.drained ? NOTHING : minus(minus(user.used, user.picked), user.limit);
      user.drained ||= measure.exceeds(available, overLimit);
      available = measure.min(available, overLimit);
    }
    if (!measure.positive(available)) return;
    const moved = measure.min(wanter.wants, available);
    wanter.wants = minus(wanter.wants, moved);
    giver.gives = plus(giver.gives, moved);
  }
}
