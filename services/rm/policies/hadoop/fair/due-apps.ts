import TinyQueue from "tinyqueue";
import type { AppAccount, Cluster, Queue } from "../../../policy.ts";
import { Lineup } from "../../lineup.ts";
import { AppViews } from "../views.ts";
import { appRank } from "./order.ts";
import type { Starvation } from "./starvation.ts";

/** The apps that want something and are not being left alone after a search for victims, in their leaf's order. */
export class DueApps {
  private readonly cluster: Cluster;
  private readonly starvation: Starvation;
  private readonly views: AppViews<Lineup<AppAccount>>;
  private readonly resting = new TinyQueue<{ account: AppAccount; untilMs: number }>(
    [],
    (a, b) => a.untilMs - b.untilMs,
  );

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

  /** The attempt rests in every partition. */
  rest(account: AppAccount, untilMs: number): void {
    this.starvation.of(account).nextCheckMs = untilMs;
    this.resting.push({ account, untilMs });
    this.reconsider(account);
  }

  in(leaf: Queue): Iterable<AppAccount> {
    for (
      let next = this.resting.peek();
      next && next.untilMs <= this.cluster.now();
      next = this.resting.peek()
    ) {
      this.resting.pop();
      this.reconsider(next.account);
    }
    return this.views.of(leaf);
  }

  private reconsider({ app }: AppAccount): void {
    for (const account of app.accounts.values()) this.views.accountChanged(account);
  }
}
