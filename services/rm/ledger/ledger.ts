import { appended, NONE } from "../../../shared/protocol/lists.ts";
import { DEFAULT_PARTITION, smaller } from "../../../shared/protocol/resource.ts";
import type { Context } from "../../../shared/runtime/actor.ts";
import type { QueueSpec, SchedulerSettings } from "../../../shared/scenario/model.ts";
import { type App, byPriorityThenAge } from "../apps/app.ts";
import { AppAccount, type Queue, User } from "./account.ts";
import { type Ask, inAskOrder } from "./ask.ts";
import type { Container, Notice } from "./container.ts";
import type { Hold } from "./hold.ts";
import { insertSorted, remove } from "./lists.ts";
import type { Node } from "./node.ts";
import { Partition } from "./partition.ts";
import { fits } from "./tally.ts";

const inLeafOrder = (a: AppAccount, b: AppAccount) => byPriorityThenAge(a.app, b.app);

/** The one set of books behind every scheduler and policy. It records, and decides nothing. */
export class Ledger {
  scheduler: SchedulerSettings;
  readonly partitions = new Map<string, Partition>();
  /** Rises with every change that could alter a placement. */
  version = 0;
  /** Told of each account that opens or closes, or whose use, asks, holds or notices change. */
  watcher: ((account: AppAccount) => void) | undefined;
  readonly #context: Pick<Context, "emit" | "now">;
  #lastHoldId = 0;

  constructor(context: Pick<Context, "emit" | "now">, scheduler: SchedulerSettings) {
    this.#context = context;
    this.scheduler = scheduler;
    this.partition(DEFAULT_PARTITION);
  }

  partition(label: string): Partition {
    let partition = this.partitions.get(label);
    if (!partition) {
      partition = new Partition(label, this.scheduler);
      this.partitions.set(label, partition);
    }
    return partition;
  }

  queue(path: string, label: string): Queue {
    const queue = this.partition(label).queues.get(path);
    if (!queue) throw new Error(`The ledger has no queue ${path}`);
    return queue;
  }

  configure(scheduler: SchedulerSettings): void {
    this.scheduler = scheduler;
    for (const partition of this.partitions.values()) partition.configure(scheduler);
    this.version++;
  }

  addQueue(spec: QueueSpec, parent: QueueSpec): void {
    for (const partition of this.partitions.values()) partition.addQueue(this.scheduler, spec, parent.path);
    this.version++;
  }

  /** Brings the partition into line with the node's state and size. */
  recount(node: Node): void {
    const { partition } = node;
    if (node.counted) partition.total.add(node.counted, -1);
    node.counted =
      node.state === "RUNNING"
        ? node.size
        : node.state === "DECOMMISSIONING"
          ? node.used.resource
          : undefined;
    if (node.counted) {
      partition.total.add(node.counted, 1);
      partition.enlist(node);
    } else partition.dismiss(node);
    partition.stale = "bounds";
    this.version++;
  }

  /** Opens the app's account in the partition if it has none there. */
  account(app: App, label: string): AppAccount {
    let account = app.accounts.get(label);
    if (account) return account;
    const leaf = this.queue(app.queue, label);
    const user = leaf.users.get(app.user) ?? new User(leaf, app.user);
    leaf.users.set(app.user, user);
    account = new AppAccount(user, app);
    user.apps.add(account);
    app.accounts.set(label, account);
    insertSorted(leaf.apps, account, inLeafOrder);
    this.#activityChanged(account, 1);
    return account;
  }

  /** The app must have no container, and no ask in the ledger. */
  closeAccounts(app: App): void {
    for (const account of app.accounts.values()) {
      const { parent: user, queue: leaf } = account;
      user.apps.delete(account);
      if (user.apps.size === 0) leaf.users.delete(user.name);
      remove(leaf.apps, account);
      this.#activityChanged(account, 0);
    }
    app.accounts.clear();
  }

  #activityChanged(account: AppAccount, appsOnChange: number): void {
    const leaf = account.queue;
    this.watcher?.(account);
    if (this.scheduler.type === "fair" && leaf.apps.length === appsOnChange)
      leaf.partition.stale ??= "activity";
    this.version++;
  }

  /** The demand of an app that is not admitted is kept, and entered by calling this again once it is. */
  setCount(ask: Ask, count: number): void {
    if (ask.count === 0) ask.sinceMs = this.#context.now();
    ask.account?.post("pending", ask.size, count - ask.count);
    ask.countIfBound(count - ask.count);
    if (ask.account) this.watcher?.(ask.account);
    ask.count = count;
    this.version++;
    if (ask.account && count === 0) this.#withdraw(ask, ask.account);
    else if (!ask.account && count > 0 && ask.app.admitted)
      this.#enter(ask, this.account(ask.app, ask.label));
  }

  #enter(ask: Ask, account: AppAccount): void {
    ask.account = account;
    account.post("pending", ask.size, ask.count);
    ask.postIfBound(1);
    account.queue.countAsk(ask.size, 1);
    this.watcher?.(account);
    if (account.asks.length === 0) insertSorted(account.queue.askers, account, inLeafOrder);
    insertSorted(account.asks, ask, inAskOrder);
  }

  #withdraw(ask: Ask, account: AppAccount): void {
    remove(account.asks, ask);
    if (account.asks.length === 0) remove(account.queue.askers, account);
    ask.postIfBound(-1);
    account.queue.countAsk(ask.size, -1);
    ask.account = undefined;
  }

  addContainer(container: Container): void {
    const { partition } = container.node;
    if (!fits(partition.smallest, container.size))
      partition.smallest = smaller(partition.smallest, container.size);
    container.account.enter(container);
    container.node.containers.add(container);
    container.node.used.add(container.size, 1);
    container.occupies = true;
    this.#postUse(container, 1);
  }

  /** For one that has its status. Credits the app and its queues; the node stays occupied until `vacate`. */
  removeContainer(container: Container): void {
    container.node.containers.delete(container);
    container.node.dying.add(container.size, 1);
    this.#postUse(container, -1);
    container.account.shedEnded();
  }

  vacate(container: Container): void {
    const { node, size } = container;
    if (!container.occupies) return;
    container.occupies = false;
    node.dying.add(size, -1);
    node.used.add(size, -1);
    this.version++;
    if (node.state === "DECOMMISSIONING") this.recount(node);
  }

  #postUse({ account, node, size, am }: Container, count: number): void {
    account.post("used", size, count);
    this.watcher?.(account);
    if (am) {
      account.post("amUsed", size, count);
      node.amUsed.add(size, count);
    }
    this.version++;
  }

  /** Puts a container under a notice in the books alone, or lifts it. */
  mark(container: Container, notice: Notice | undefined): void {
    const count = Number(!!notice) - Number(!!container.notice);
    container.account.post("warned", container.size, count);
    container.node.warned.add(container.size, count);
    container.notice = notice;
    this.watcher?.(container.account);
  }

  /** Enters a hold in the books alone, so that a policy can plan ahead and then `erase` it. */
  pencil(hold: Hold): void {
    hold.ask.holds = appended(hold.ask.holds, hold);
    hold.node.holds = appended(hold.node.holds, hold);
    this.#postHold(hold, 1);
  }

  erase(hold: Hold): void {
    remove(hold.ask.holds, hold);
    remove(hold.node.holds, hold);
    if (hold.node.holds.length === 0) hold.node.holds = NONE;
    this.#postHold(hold, -1);
  }

  #postHold({ ask, node, kind }: Hold, count: number): void {
    const { partition } = node;
    const account =
      ask.account?.queue.partition === partition ? ask.account : this.account(ask.app, partition.label);
    account.post(kind === "wait" ? "waiting" : "held", ask.size, count);
    this.watcher?.(account);
    if (kind === "wait") return;
    ask.held += count;
    if (ask.am) account.post("amHeld", ask.size, count);
  }

  place(hold: Hold): void {
    hold.id = ++this.#lastHoldId;
    this.pencil(hold);
    this.#holdChanged(hold, "placed");
  }

  drop(hold: Hold, state: "filled" | "dropped" = "dropped"): void {
    this.erase(hold);
    this.#holdChanged(hold, state);
  }

  #holdChanged({ id, kind, ask, node }: Hold, state: "placed" | "filled" | "dropped"): void {
    const { app } = ask;
    const { memory, vcores } = ask.size;
    this.version++;
    this.#context.emit({
      type: "hold",
      hold: id,
      kind,
      state,
      app: app.id,
      queue: app.queue,
      node: node.id,
      memory,
      vcores,
    });
  }
}
