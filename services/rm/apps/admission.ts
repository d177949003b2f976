import type { ActiveRm } from "../active-rm.ts";
import { logBlocker } from "../blockers.ts";
import type { Queue } from "../ledger/account.ts";
import { insertSorted, remove } from "../ledger/lists.ts";
import { Tally } from "../ledger/tally.ts";
import { amLimitOn } from "../limits.ts";
import type { Blocker } from "../policy.ts";
import { type App, byPriorityThenAge } from "./app.ts";

/** Sums of apps' AM sizes, and so counts of apps, under any key. */
class Sums {
  readonly #tallies = new Map<string, Tally>();
  readonly #empty = new Tally();

  of(...key: string[]): Tally {
    return this.#tallies.get(key.join("\n")) ?? this.#empty;
  }

  add(app: App, count: number, ...key: string[]): void {
    const name = key.join("\n");
    const tally = this.#tallies.get(name) ?? new Tally();
    tally.add(app.amSize, count);
    if (tally.count > 0) this.#tallies.set(name, tally);
    else this.#tallies.delete(name);
  }
}

/** Holds an accepted app back until the limits on running apps, and on what AMs may take, let it start. */
export class Admission {
  readonly #rm: ActiveRm;
  /** By leaf: highest priority first, then oldest. */
  readonly #waiting = new Map<string, App[]>();
  readonly #accepted = new Sums();
  readonly #admitted = new Sums();

  constructor(rm: ActiveRm) {
    this.#rm = rm;
  }

  acceptedIn(...leafAndUser: string[]): number {
    return this.#accepted.of(...leafAndUser).count;
  }

  waitingIn(path: string): number {
    return this.#waiting.get(path)?.length ?? 0;
  }

  enter(app: App): void {
    this.#countAccepted(app, 1);
    const waiting = this.#waiting.get(app.queue) ?? [];
    this.#waiting.set(app.queue, waiting);
    insertSorted(waiting, app, byPriorityThenAge);
  }

  /** For an app that was running under an earlier RM, whatever the limits now say. */
  force(app: App): void {
    if (app.admitted) return;
    this.#stopWaiting(app);
    app.admitted = true;
    app.blockedBy = undefined;
    this.#countAdmitted(app, 1);
    const { ledger } = this.#rm;
    ledger.account(app, app.label);
    for (const ask of app.attempt?.asks.values() ?? []) {
      ledger.setCount(ask, ask.count);
      ask.sinceMs = this.#rm.context.now();
    }
  }

  leave(app: App): void {
    this.#countAccepted(app, -1);
    if (app.admitted) this.#countAdmitted(app, -1);
    else this.#stopWaiting(app);
    app.admitted = false;
    this.#rm.ledger.closeAccounts(app);
    this.review();
  }

  review(): void {
    for (const path of this.#waiting.keys()) this.reviewLeaf(path);
  }

  /** Admits the apps that can start now, and logs why the others cannot. */
  reviewLeaf(path: string): void {
    const waiting = this.#waiting.get(path);
    if (!waiting || this.#rm.recovery.waiting) return;
    // An app that does not fit is passed over, and so is any later one that is no easier to fit.
    const smallestRefused = { ofAll: Infinity, byUser: new Map<string, number>() };
    const label = waiting[0]?.label;
    for (let index = 0, app = waiting[0]; app; app = waiting[index]) {
      const { memory } = app.amSize;
      const noEasier =
        app.label === label &&
        (memory >= smallestRefused.ofAll || memory >= (smallestRefused.byUser.get(app.user) ?? Infinity));
      const passedOver = (noEasier && app.blockedBy !== undefined) || app.state === "NEW_SAVING";
      const blocker = passedOver ? undefined : this.#blockerOf(app);
      if (passedOver || blocker) index++;
      else this.force(app);
      if (blocker) logBlocker(this.#rm.context, app, blocker);
      if (!blocker || app.label !== label) continue;
      if (blocker.reason === "am-limit") smallestRefused.ofAll = Math.min(memory, smallestRefused.ofAll);
      else smallestRefused.byUser.set(app.user, memory);
    }
  }

  #blockerOf(app: App): Blocker | undefined {
    const { ledger, scheduling } = this.#rm;
    const { maxRunningAppsByUser: byUser, defaultMaxRunningAppsByUser } = ledger.scheduler;
    const leaf = ledger.queue(app.queue, app.label);
    for (let queue: Queue | undefined = leaf; queue; queue = queue.parent) {
      const { maxRunningApps } = queue.spec;
      if (maxRunningApps < Infinity && this.#admitted.of("queue", queue.path).count >= maxRunningApps) {
        return { reason: "running-apps", queue };
      }
    }
    const userMost =
      (Object.hasOwn(byUser, app.user) ? byUser[app.user] : undefined) ?? defaultMaxRunningAppsByUser;
    if (this.#admitted.of("user", app.user).count >= userMost) return { reason: "running-apps", queue: leaf };

    scheduling.divide();
    const measured = (...key: string[]) => {
      const { memory, vcores } = this.#admitted.of("ams", app.label, ...key);
      return leaf.partition.measure(memory, vcores);
    };
    const admitted = {
      inPartition: measured(),
      inLeaf: measured(app.queue),
      ofUser: measured(app.queue, app.user),
      users: leaf.users.size + (leaf.users.has(app.user) ? 0 : 1),
    };
    const { policy } = scheduling;
    return policy.amLimit
      ? policy.amLimit(app, leaf, admitted)
      : amLimitOn(app, leaf, admitted, ledger.scheduler);
  }

  #stopWaiting(app: App): void {
    const waiting = this.#waiting.get(app.queue) ?? [];
    remove(waiting, app);
    if (waiting.length === 0) this.#waiting.delete(app.queue);
  }

  #countAccepted(app: App, count: number): void {
    this.#accepted.add(app, count, app.queue);
    this.#accepted.add(app, count, app.queue, app.user);
  }

  #countAdmitted(app: App, count: number): void {
    for (const { path } of this.#rm.queues.lineage(app.queue)) this.#admitted.add(app, count, "queue", path);
    this.#admitted.add(app, count, "user", app.user);
    this.#admitted.add(app, count, "ams", app.label);
    this.#admitted.add(app, count, "ams", app.label, app.queue);
    this.#admitted.add(app, count, "ams", app.label, app.queue, app.user);
  }
}
