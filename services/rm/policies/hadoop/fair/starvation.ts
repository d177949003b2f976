/** Which apps have been short of their fair share, or their queue of its minimum, for too long. */
import { NOTHING, type Resource, smaller } from "../../../../../shared/protocol/resource.ts";
import type { Attempt } from "../../../apps/attempt.ts";
import type { App, AppAccount, Queue } from "../../../policy.ts";
import { demandOf } from "../books.ts";
import { remainder, times } from "../measure.ts";
import { queueDemand } from "./order.ts";
import { type AppShares, isBelow, measureIn } from "./shares.ts";

export const isNothing = ({ memory, vcores }: Resource) => memory === 0 && vcores === 0;

/** An attempt's starvation as last worked out. It stands until the attempt is looked at again. */
export class Hunger {
  readonly attempt: Attempt | undefined;
  fair: Resource = NOTHING;
  min: Resource = NOTHING;
  satisfiedAtMs: number;
  /** After a search for victims, the attempt is left alone until then. */
  nextCheckMs = 0;
  foundVictims = false;

  constructor({ attempt, submittedMs }: App) {
    this.attempt = attempt;
    this.satisfiedAtMs = attempt?.startedMs ?? submittedMs;
  }

  get totalMb(): number {
    return this.fair.memory + this.min.memory;
  }
}

export class Starvation {
  /** Rises when an app gains a min-share starvation, which can let it reserve. */
  version = 0;
  private readonly shares: AppShares;
  private readonly hungers = new Map<App, Hunger>();
  private readonly atMinShareMs = new Map<Queue, number>();
  /** By leaf, the apps that have a min-share starvation. */
  private readonly shortOfMin = new Map<Queue, Set<AppAccount>>();

  constructor(shares: AppShares) {
    this.shares = shares;
  }

  accountChanged(account: AppAccount): void {
    if (account.app.admitted) return;
    this.hungers.delete(account.app);
    this.shortOfMin.get(account.queue)?.delete(account);
  }

  of({ app }: AppAccount): Hunger {
    let hunger = this.hungers.get(app);
    if (!hunger || hunger.attempt !== app.attempt) {
      hunger = new Hunger(app);
      this.hungers.set(app, hunger);
    }
    return hunger;
  }

  /** Preemption restores only this much: by default half of the app's fair share. */
  lineOf(account: AppAccount): Resource {
    const threshold = Math.fround(account.queue.spec.fairShareThreshold);
    return smaller(times(this.shares.of(account), threshold), demandOf(account));
  }

  /** Short of its whole fair share, whatever the threshold and the timeout. This is what lets it reserve. */
  isStarved(account: AppAccount): boolean {
    return this.shares.isShort(account) || !isNothing(this.of(account).min);
  }

  /** False only if neither this app nor any that its leaf serves later is starved. */
  anyStarvedFrom(account: AppAccount): boolean {
    const { queue } = account;
    // Shares of whole vcores are too coarse to follow the order of unequal weights.
    if (queue.spec.sizeBasedWeight && queue.spec.order === "drf") return true;
    return !!this.shortOfMin.get(queue)?.size || this.isStarved(account);
  }

  /** The leaf's apps for which to preempt now. Its timeouts also count the time when nobody looked. */
  findIn(leaf: Queue, due: Iterable<AppAccount>, nowMs: number): Set<AppAccount> {
    const starved = new Set<AppAccount>();
    let shortfall = this.minShareShortfall(leaf, nowMs);
    if (leaf.askers.length === 0) return starved;
    for (const account of due) {
      const amount = this.checkFairShare(account, nowMs);
      if (isNothing(amount)) break;
      starved.add(account);
      if (!isNothing(shortfall)) shortfall = remainder(shortfall, amount);
    }
    this.forgetMinShares(leaf, nowMs);
    for (const account of due) {
      if (isNothing(shortfall)) break;
      shortfall = this.claimMinShare(account, shortfall);
      starved.add(account);
    }
    return starved;
  }

  isDue(account: AppAccount, nowMs: number): boolean {
    return account.asks.length > 0 && this.of(account).nextCheckMs <= nowMs;
  }

  /** An app that wants nothing, or is being left alone, keeps what it had. */
  private forgetMinShares(leaf: Queue, nowMs: number): void {
    const short = this.shortOfMin.get(leaf);
    for (const account of short ?? []) {
      const hunger = this.of(account);
      if (this.isDue(account, nowMs)) hunger.min = NOTHING;
      if (isNothing(hunger.min)) short?.delete(account);
    }
  }

  /** Returns what is left of the shortfall. */
  private claimMinShare(account: AppAccount, shortfall: Resource): Resource {
    const { queue } = account;
    const hunger = this.of(account);
    const claim = remainder(account.pending, hunger.fair);
    const tooLarge = measureIn(queue).exceeds(claim, shortfall);
    // Hadoop gives a claim that is too large its surplus, and not the shortfall.
    hunger.min = tooLarge ? remainder(claim, shortfall) : claim;
    this.shortOfMin.set(queue, (this.shortOfMin.get(queue) ?? new Set<AppAccount>()).add(account));
    this.version++;
    return tooLarge ? NOTHING : remainder(shortfall, claim);
  }

  private checkFairShare(account: AppAccount, nowMs: number): Resource {
    const { queue, used } = account;
    const hunger = this.of(account);
    const line = this.lineOf(account);
    const below = isBelow(queue, used, line);
    if (!below) hunger.satisfiedAtMs = nowMs;
    const due = below && nowMs - hunger.satisfiedAtMs >= queue.spec.fairShareTimeoutMs;
    hunger.fair = due ? remainder(line, used) : NOTHING;
    return hunger.fair;
  }

  private minShareShortfall(leaf: Queue, nowMs: number): Resource {
    const { min, minShareTimeoutMs } = leaf.spec;
    const shortfall = isNothing(min) ? NOTHING : remainder(smaller(min, queueDemand(leaf)), leaf.used);
    if (isNothing(shortfall)) this.atMinShareMs.set(leaf, nowMs);
    return nowMs - (this.atMinShareMs.get(leaf) ?? 0) >= minShareTimeoutMs ? shortfall : NOTHING;
  }
}
