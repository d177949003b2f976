/** What a scheduling policy sees and may do. `planned`, `hadoop` and a user's own module all use just this. */
import type { BlockReason } from "../../shared/protocol/events.ts";
import type { Resource } from "../../shared/protocol/resource.ts";
import type { Timer } from "../../shared/runtime/actor.ts";
import type { ShareRules } from "../../shared/scenario/guarantees.ts";
import type { PreemptionSettings, SchedulerSettings } from "../../shared/scenario/model.ts";
import type { App } from "./apps/app.ts";
import type { AppAccount, Queue } from "./ledger/account.ts";
import type { Ask, Locality } from "./ledger/ask.ts";
import type { Container, Notice } from "./ledger/container.ts";
import type { Hold } from "./ledger/hold.ts";
import type { Ledger } from "./ledger/ledger.ts";
import type { Node } from "./ledger/node.ts";
import type { Partition } from "./ledger/partition.ts";

export type { App, AppAccount, Ask, Container, Hold, Locality, Node, Notice, Partition, Queue };

/** Called once for each RM that becomes active. A policy's own state does not survive a failover. */
export type PolicyFactory = (cluster: Cluster) => Policy;

/** A policy only decides. It must take time, and the seed of any randomness, from the cluster, so that runs replay. */
export interface Policy extends ShareRules {
  /** A running node has reported: place containers or holds on it. Called only if the node is not quiet. */
  heartbeat(node: Node): void;
  /** Whether `heartbeat` would do nothing. The simulator asks on every beat, so keep it to a few comparisons. */
  quiet(node: Node): boolean;
  /** Called every `intervalMs`, even if preemption is off: warn, cancel and kill. */
  round(): void;
  /** The default is the preemption interval. */
  readonly intervalMs?: number;
  /** For a policy that would sooner be asked why the leaf's apps wait than call `explain`. */
  waitsIn?(leaf: Queue): Waits;
  /** What keeps an app from starting, given the AMs already admitted. The default is `amLimitOn`. */
  amLimit?(app: App, leaf: Queue, admitted: AdmittedAms): Blocker | undefined;
  /** An AM has changed the ask's rows. A hold that the ask no longer needs is the policy's to drop. */
  askChanged?(ask: Ask): void;
  /** The account has opened or closed, or its figures are changing. Note it, and read it later. */
  accountChanged?(account: AppAccount): void;
  /** Asked as a victim goes: another app than its notice names, if that one's claim on the node will get the room. */
  claimantOf?(container: Container): App | undefined;
  /** The container has left its app's account, and was under this notice. */
  ended?(container: Container, notice: Notice | undefined): void;
  /** The RM has dropped a hold, because its attempt ended, its ask changed size, or its node left or shrank. */
  holdLost?(hold: Hold): void;
}

/** The sizes of admitted apps' AMs, running or not, as `Partition.measure` gives them. */
export interface AdmittedAms {
  readonly inLeaf: number;
  readonly ofUser: number;
  readonly inPartition: number;
  /** Users with an app in the leaf. */
  readonly users: number;
}

export interface Blocker {
  readonly reason: BlockReason;
  /** The queue whose setting is the cause. */
  readonly queue: Queue;
  readonly limitMb?: number;
  readonly limitVcores?: number;
  readonly usedMb?: number;
}

export interface Waits {
  /** Every app whose reason may have changed. */
  readonly accounts: Iterable<AppAccount>;
  /** Asked only if no limit holds the app back. The answer is logged. */
  obstacleOf(account: AppAccount): Blocker | undefined;
}

export interface Cluster {
  /** A refresh replaces these two, so read them afresh. */
  readonly scheduler: SchedulerSettings;
  readonly preemption: PreemptionSettings;
  readonly heartbeatMs: number;
  readonly seed: number;
  /** The most that any node has, or will have, of each resource. */
  readonly largestNode: Resource;
  /** Guarantees and maxima are up to date whenever a policy is called. */
  readonly partitions: ReadonlyMap<string, Partition>;
  /** Rises with every change that could alter a placement: nothing new can fit while it stands still. */
  readonly version: number;
  /** Changes the books with no other effect, for planning ahead. Undo every change before returning. */
  readonly draft: Pick<Ledger, "pencil" | "erase" | "mark">;
  now(): number;
  after(delayMs: number, callback: () => void): Timer;
  node(name: string): Node | undefined;
  /** Whether the node is running and has been heard from lately. */
  responsive(node: Node): boolean;

  /**
   * Grants one container of the ask, which must fit in the node's free room once its dying containers have
   * gone. `hold`, on this node or another, is used up. `locality` defaults to the nearest that the node allows.
   */
  allocate(
    ask: Ask,
    node: Node,
    how?: { hold?: Hold | undefined; locality?: Locality | undefined },
  ): Container;
  hold(kind: Hold["kind"], ask: Ask, node: Node): Hold;
  drop(hold: Hold): void;
  /** Does nothing to a container that is already warned. Under `observeOnly` it only records the intent. */
  warn(container: Container, notice: Notice): void;
  cancel(container: Container): void;
  /** Ends a container whose notice has run out, with status -102. Returns false, and does nothing, otherwise. */
  kill(container: Container): boolean;
  /** Records why an app waits, for `usurp explain`. The RM works out the limits itself. */
  explain(app: App, blocker: Blocker): void;
}

/** Whether the notice is a policy's, and so a policy's to cancel or carry out. */
export function isPolicyNotice(notice: Notice | undefined): notice is Notice {
  return notice !== undefined && notice.reason !== "overcommit" && notice.reason !== "injected";
}
