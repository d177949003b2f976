import TinyQueue from "tinyqueue";
import type { AppAccount, Cluster, Queue } from "../../../policy.ts";
import { Lineup } from "../../lineup.ts";
import { AppViews } from "../views.ts";
import { appRank } from "./order.ts";
import type { Starvation } from "./starvation.ts";

/** Those that one round searched for. */
interface Cohort {
  readonly accounts: readonly AppAccount[];
  readonly untilMs: number;
}

/** The apps that want something and are not being left alone after a search for victims, in their leaf's order. */
export class DueApps {
  private readonly cluster: Cluster;
  private readonly starvation: Starvation;
  private readonly views: AppViews<Lineup<AppAccount>>;
  private readonly resting = new TinyQueue<Cohort>([], (a, b) => a.untilMs - b.untilMs);

  constructor(cluster: Cluster, starvation: Starvation) {
    const rankOf = (account: AppAccount) =>
      starvation.isDue(account, cluster.now()) ? appRank(account) : undefined;
    this.cluster = cluster;
    this.starvation = starvation;
    this.views = new AppViews(cluster, () => new Lineup(rankOf));
  }

  accountChanged(account: AppAccount): void {
    this.views.accountChanged(account);
  }

  /** Their attempts rest in every partition. */
  rest(accounts: readonly AppAccount[], untilMs: number): void {
    this.resting.push({ accounts, untilMs });
    for (const account of accounts) {
      this.starvation.of(account).nextCheckMs = untilMs;
      this.reconsider(account);
    }
  }

  in(leaf: Queue): Iterable<AppAccount> {
    const nowMs = this.cluster.now();
    for (let next = this.resting.peek(); next && next.untilMs <= nowMs; next = this.resting.peek()) {
      this.resting.pop();
      for (const account of next.accounts) this.reconsider(account);
    }
    return this.views.of(leaf);
  }

  private reconsider({ app }: AppAccount): void {
    for (const account of app.accounts.values()) this.views.accountChanged(account);
  }
}
