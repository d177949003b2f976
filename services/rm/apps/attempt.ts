import { attemptId, containerId, containerIdPrefix } from "../../../shared/protocol/ids.ts";
import type { AttemptState } from "../../../shared/protocol/lifecycles/attempt.ts";
import type { ReplyBody } from "../../../shared/protocol/messages.ts";
import type { ContainerStatus, Container as Grant, NodeUpdate } from "../../../shared/protocol/records.ts";
import type { Ask } from "../ledger/ask.ts";
import type { Container } from "../ledger/container.ts";
import type { App } from "./app.ts";

/** What is stored before an AM is launched, and again when its attempt fails. */
export interface AttemptRecord {
  readonly number: number;
  readonly failures: number;
  readonly container: Grant | undefined;
  readonly ended: boolean;
}

/** What waits for the AM's next allocate. It passes to the next attempt if containers are kept. */
export class Mailbox {
  readonly granted = new Set<Container>();
  /** Running containers that the AM may not know of. */
  inherited: Container[] = [];
  completed: ContainerStatus[] = [];
  /** Delivered in the last reply. The next new allocate acknowledges them. */
  unacknowledged: ContainerStatus[] = [];
  /** Notices not yet delivered, and those withdrawn since the last reply. */
  readonly freshNotices = new Set<Container>();
  readonly cancelled = new Set<string>();
  readonly nodeUpdates = new Map<string, NodeUpdate>();

  get empty(): boolean {
    return (
      this.granted.size + this.inherited.length + this.completed.length + this.unacknowledged.length === 0 &&
      this.freshNotices.size + this.cancelled.size + this.nodeUpdates.size === 0
    );
  }
}

export class Attempt {
  readonly id: string;
  readonly app: App;
  readonly number: number;
  state: AttemptState = "NEW";
  /** The AM's own container, as stored, and as the ledger has it once it is granted or recovered. */
  amGrant: Grant | undefined;
  amContainer: Container | undefined;
  /** The number of the call that asks the NM to start it. */
  launch: number | undefined;
  readonly asks = new Map<string, Ask>();
  readonly blacklist = new Set<string>();
  readonly mailbox = new Mailbox();
  /** After a resync: the containers that the AM says it has, by id, with their nodes, until each is accounted for. */
  readonly awaited = new Map<string, string>();
  lastReply: ReplyBody<"allocate"> | undefined;
  heardMs = 0;
  readonly #containerPrefix: string;
  #containersGranted = 0;

  constructor(app: App, number: number, epoch: number) {
    this.id = attemptId(app.id, number);
    this.app = app;
    this.number = number;
    this.#containerPrefix = containerIdPrefix(app.id, number, epoch);
  }

  get registered(): boolean {
    return this.state === "RUNNING" || this.state === "FINISHING";
  }

  nextContainerId(): string {
    return containerId(this.#containerPrefix, ++this.#containersGranted);
  }
}
