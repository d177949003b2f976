import { attemptId, containerId, containerIdPrefix } from "../../../shared/protocol/ids.ts";
import type { AttemptState } from "../../../shared/protocol/lifecycles/attempt.ts";
import type { ReplyBody } from "../../../shared/protocol/messages.ts";
import type { Container as Grant } from "../../../shared/protocol/records.ts";
import type { ApplicationReport } from "../../../shared/protocol/reports.ts";
import type { Ask } from "../ledger/ask.ts";
import type { Container } from "../ledger/container.ts";
import type { NodeNewsReader } from "../nodes/node-news.ts";
import type { App } from "./app.ts";

/** What is stored before an AM is launched, and again when its attempt fails. */
export interface AttemptRecord {
  readonly number: number;
  readonly failures: number;
  readonly container: Grant | undefined;
  readonly ended: boolean;
}

export type AttemptReport = ApplicationReport["attempts"][number];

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
  /** From its registration until its end. */
  nodeNews: NodeNewsReader | undefined;
  lastReply: ReplyBody<"allocate"> | undefined;
  heardMs: number;
  readonly startedMs: number;
  endedMs: number | undefined;
  readonly #containerPrefix: string;
  #containersGranted = 0;

  constructor(app: App, number: number, epoch: number, nowMs: number) {
    this.heardMs = nowMs;
    this.startedMs = nowMs;
    this.id = attemptId(app.id, number);
    this.app = app;
    this.number = number;
    this.#containerPrefix = containerIdPrefix(app.id, number, epoch);
  }

  get report(): AttemptReport {
    const { id: attemptId, state, amGrant, startedMs, endedMs } = this;
    return { attemptId, state, containerId: amGrant?.id, nodeId: amGrant?.nodeId, startedMs, endedMs };
  }

  get registered(): boolean {
    return this.state === "RUNNING" || this.state === "FINISHING";
  }

  nextContainerId(): string {
    return containerId(this.#containerPrefix, ++this.#containersGranted);
  }
}
