/** Who uses what in one partition: a tree of queues, with users below each leaf and apps below each user. */
import { NOTHING, type Resource } from "../../../shared/protocol/resource.ts";
import type { QueueSpec } from "../../../shared/scenario/model.ts";
import type { App } from "../apps/app.ts";
import { type Ask, inAskOrder } from "./ask.ts";
import { AskSizes } from "./ask-sizes.ts";
import { BoundAsks } from "./bound-asks.ts";
import type { Container } from "./container.ts";
import type { KeptLimit } from "./kept-limit.ts";
import type { Node } from "./node.ts";
import type { Partition } from "./partition.ts";
import { Tally } from "./tally.ts";

export type Column = "used" | "amUsed" | "held" | "amHeld" | "waiting" | "warned" | "pending";

/** Each figure includes everything below the account. */
export abstract class Account {
  readonly parent: Account | undefined;
  readonly depth: number;
  /** The queue whose settings govern how this account is compared with its siblings. */
  readonly governor: Queue | undefined;
  /** Live containers. One that the RM has ended leaves this at once, though its node may still be running it. */
  readonly used = new Tally();
  readonly amUsed = new Tally();
  /** Claims and reservations, which count against limits. */
  readonly held = new Tally();
  readonly amHeld = new Tally();
  /** Waits, which do not. */
  readonly waiting = new Tally();
  /** The part of `used` that is under a notice. */
  readonly warned = new Tally();
  /** What admitted apps ask for, including what they have holds for. */
  readonly pending = new Tally();
  /** The part of that which only certain nodes can serve. Undefined until there has been any. */
  bound: BoundAsks | undefined;

  constructor(parent: Account | undefined) {
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
    this.governor = parent instanceof Queue ? parent : parent?.governor;
  }

  abstract readonly guarantee: Resource;

  /** False only if no ask below this account may use the node. */
  reaches(node: Node): boolean {
    const { bound } = this;
    return !bound || bound.count < this.pending.count || bound.anyNames(node);
  }
}

/** What counts against limits: containers, claims and reservations. */
export const charged = ({ used, held }: Account): Resource => ({
  memory: used.memory + held.memory,
  vcores: used.vcores + held.vcores,
});

/** Several times as fast as `account[column]`, which V8 looks up by name each time. */
function tallyOf(account: Account, column: Column): Tally {
  switch (column) {
    case "used":
      return account.used;
    case "pending":
      return account.pending;
    case "warned":
      return account.warned;
    case "held":
      return account.held;
    default:
      return account[column];
  }
}

export class Queue extends Account {
  declare readonly parent: Queue | undefined;
  readonly partition: Partition;
  spec: QueueSpec;
  /** Its index among its parent's children. */
  readonly seniority: number;
  readonly children: Queue[] = [];
  readonly users = new Map<string, User>();
  /** A leaf's users that ask for more: how many they are, and what they use and hold between them. */
  readonly activeUsers = new Tally();
  /** A leaf's admitted apps: highest priority first, then oldest. */
  readonly apps: AppAccount[] = [];
  /** Those of them that have asks, in the same order. */
  readonly askers: AppAccount[] = [];
  /** The configured capacity, or the instantaneous fair share. Not rounded. */
  guarantee: Resource = NOTHING;
  min: Resource = NOTHING;
  /** Its vcores are Infinity where vcores block nothing. */
  max: Resource = NOTHING;
  /** Whether vcores count when its children, users or apps are compared. */
  weighsVcores = false;
  /** A queue that lost a container gets none until then (YARN-4059). */
  penaltyUntilMs = 0;
  /** For a policy's own use: no node on which a leaf's asks wait has less free. Any change in its figures drops it. */
  leastWaitedMb: number | undefined;
  #userLimit: KeptLimit | undefined;
  /** Kept only once it has been asked for. */
  #askSizes: AskSizes | undefined;

  constructor(partition: Partition, spec: QueueSpec, parent: Queue | undefined) {
    super(parent);
    this.partition = partition;
    this.spec = spec;
    this.seniority = parent?.children.length ?? 0;
  }

  get path(): string {
    return this.spec.path;
  }

  /** A leaf's, once worked out. A change in its use, holds or asks drops it, and so does one in the shares. */
  get userLimit(): KeptLimit | undefined {
    const kept = this.#userLimit;
    return kept && !this.partition.stale && kept.sharesVersion === this.partition.sharesVersion
      ? kept
      : undefined;
  }

  set userLimit(limit: KeptLimit | undefined) {
    this.#userLimit = limit;
  }

  /** None of a leaf's asks is smaller, in either resource. */
  get leastAsk(): Resource {
    if (!this.#askSizes) {
      this.#askSizes = new AskSizes();
      for (const { asks } of this.askers) for (const { size } of asks) this.#askSizes.change(size, 1);
    }
    return this.#askSizes.least;
  }

  countAsk(size: Resource, sign: 1 | -1): void {
    this.#askSizes?.change(size, sign);
    this.partition.askSizes.change(size, sign);
  }
}

const split = ({ memory, vcores }: Resource, ways: number): Resource => ({
  memory: memory / Math.max(1, ways),
  vcores: vcores / Math.max(1, ways),
});

/** Exists while the user has an admitted app in the leaf. */
export class User extends Account {
  declare readonly parent: Queue;
  readonly name: string;
  readonly apps = new Set<AppAccount>();

  constructor(leaf: Queue, name: string) {
    super(leaf);
    this.name = name;
  }

  get guarantee(): Resource {
    return split(this.parent.guarantee, this.parent.users.size);
  }

  /** Adds the user to the leaf's active users, or takes them out, if they ask for more. */
  countIfActive(sign: 1 | -1): void {
    if (this.pending.count === 0) return;
    const { activeUsers } = this.parent;
    const { used, held } = this;
    activeUsers.change(sign * (used.memory + held.memory), sign * (used.vcores + held.vcores), sign);
  }
}

const FEW_CONTAINERS = 16;
const FEW_ASKS = 4;

/** One admitted app's part in one partition. */
export class AppAccount extends Account {
  declare readonly parent: User;
  readonly app: App;
  readonly queue: Queue;
  /** Those with a positive count, lowest priority number first. */
  readonly asks: Ask[] = [];
  /** It keeps ended ones until they are the greater part, so that an ending need not find its place. */
  #containers: Container[] = [];

  constructor(user: User, app: App) {
    super(user);
    this.app = app;
    this.queue = user.parent;
  }

  get guarantee(): Resource {
    return split(this.parent.guarantee, this.parent.apps.size);
  }

  /** The live ones, as a copy. They are in the order of their grants, unless an earlier RM made those. */
  get containers(): Container[] {
    return this.#containers.filter(({ status }) => !status);
  }

  /** The same with some that have ended, and not a copy. */
  get granted(): readonly Container[] {
    return this.#containers;
  }

  /** Its asks in order, less those that are bound to other nodes. It may be the list itself. */
  asksFor(node: Node): readonly Ask[] {
    const { asks, bound, pending } = this;
    if (!bound?.count) return asks;
    const near =
      asks.length <= FEW_ASKS || bound.count < pending.count ? asks : bound.naming(node).sort(inAskOrder);
    return near.filter((ask) => ask.relaxed || ask.localityOn(node));
  }

  /** Changes the bound asks of this account and all above it. */
  postBound(change: (bound: BoundAsks) => void): void {
    for (let account: Account | undefined = this; account; account = account.parent) {
      account.bound ??= new BoundAsks();
      change(account.bound);
    }
  }

  enter(container: Container): void {
    this.#containers.push(container);
  }

  shedEnded(): void {
    if (this.#containers.length > 2 * this.used.count + FEW_CONTAINERS) this.#containers = this.containers;
  }

  /** Adds to this account and all above it. */
  post(column: Column, size: Resource, count: number): void {
    const bearsOnLimits = column === "used" || column === "pending" || column === "held";
    this.queue.leastWaitedMb = undefined;
    if (bearsOnLimits) {
      this.queue.userLimit = undefined;
      this.parent.countIfActive(-1);
    }
    for (let account: Account | undefined = this; account; account = account.parent) {
      tallyOf(account, column).add(size, count);
    }
    if (bearsOnLimits) this.parent.countIfActive(1);
  }
}
