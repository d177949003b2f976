import type { Kill } from "../../../shared/protocol/calls/nm-to-rm.ts";
import type { Address } from "../../../shared/protocol/ids.ts";
import { appended, NONE } from "../../../shared/protocol/lists.ts";
import type { NodeState } from "../../../shared/protocol/records.ts";
import type { Resource } from "../../../shared/protocol/resource.ts";
import type { Container } from "./container.ts";
import type { Hold } from "./hold.ts";
import type { Partition } from "./partition.ts";
import { Tally } from "./tally.ts";

export class Node {
  // Every beat reads these, so they lie together.
  state: NodeState = "NEW";
  life = 0;
  heardMs = 0;
  /** Sent in every reply until the NM reports the container as ended. */
  kills: Map<string, Kill> | undefined;
  /** Completions that the NM may now forget. */
  forgettable: string[] | undefined;
  /** Whether the NM has yet to hear of a new size. */
  resized = false;
  readonly partition: Partition;
  responseId = 0;
  address: Address = "";

  /** The host's name. */
  readonly id: string;
  readonly rack: string;
  size: Resource;
  /** Live containers, and those in `dying`. */
  readonly used = new Tally();
  /** Containers that the RM has ended, whose room the NM has yet to confirm as free (YARN-4148). */
  readonly dying = new Tally();
  /** Of the live containers, the AMs, and those under a notice. */
  readonly amUsed = new Tally();
  readonly warned = new Tally();
  readonly containers = new Set<Container>();
  /** Oldest first. */
  holds: Hold[] = NONE;
  /** What the node now adds to its partition's total. */
  counted: Resource | undefined;
  /** For a policy's own use: the ledger's version at which it last found nothing to do here. */
  settledAt = -1;
  /** How many unfinished apps have run here. A drain waits for them, since they may need the node's files. */
  apps = 0;

  constructor(id: string, rack: string, partition: Partition, size: Resource) {
    this.id = id;
    this.rack = rack;
    this.partition = partition;
    this.size = size;
  }

  /** Negative on a node that has shrunk below its use. */
  get freeMemory(): number {
    return this.size.memory - this.used.memory;
  }

  /** Infinity where vcores block nothing. */
  get freeVcores(): number {
    return this.partition.dominant ? this.size.vcores - this.used.vcores : Infinity;
  }

  get free(): Resource {
    return { memory: this.freeMemory, vcores: this.freeVcores };
  }

  /** What is free, or will be without a further notice or kill. */
  get clearing(): Resource {
    return { memory: this.freeMemory + this.dying.memory, vcores: this.freeVcores + this.dying.vcores };
  }

  get hasOrders(): boolean {
    return this.kills !== undefined || this.forgettable !== undefined || this.resized;
  }

  orderKill(kill: Kill): void {
    this.kills ??= new Map();
    this.kills.set(kill.containerId, kill);
  }

  confirmKill(containerId: string): void {
    if (this.kills?.delete(containerId) && this.kills.size === 0) this.kills = undefined;
  }

  letForget(containerId: string): void {
    this.forgettable = appended(this.forgettable, containerId);
  }

  /** Whether its NM is still registered. */
  get active(): boolean {
    return this.state === "RUNNING" || this.state === "UNHEALTHY" || this.state === "DECOMMISSIONING";
  }
}
