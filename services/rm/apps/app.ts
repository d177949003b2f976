import type { Submission } from "../../../shared/protocol/calls/client-to-rm.ts";
import type { BlockReason } from "../../../shared/protocol/events.ts";
import type { RmAppState } from "../../../shared/protocol/lifecycles/app.ts";
import type { FinalStatus } from "../../../shared/protocol/records.ts";
import { NOTHING, type Resource } from "../../../shared/protocol/resource.ts";
import type { AppAccount } from "../ledger/account.ts";
import type { Container } from "../ledger/container.ts";
import type { Node } from "../ledger/node.ts";
import { Tally } from "../ledger/tally.ts";
import type { Blocker } from "../policy.ts";
import type { Attempt, AttemptReport } from "./attempt.ts";
import { Mailbox } from "./mailbox.ts";
import { Usage } from "./usage.ts";

/** What is stored when an app is submitted. */
export interface AppRecord {
  readonly submission: Submission;
  /** The leaf's path, or what was asked for if the app has no place. */
  readonly queue: string;
  readonly label: string;
  readonly priority: number;
  readonly amSize: Resource | undefined;
  /** Higher for each later submission. */
  readonly order: number;
  readonly submittedMs: number;
  readonly rejection: string | undefined;
}

export interface Outcome {
  readonly state: "FINISHED" | "FAILED" | "KILLED";
  readonly finalStatus: FinalStatus;
  readonly diagnostics: string;
}

export class App {
  readonly id: string;
  readonly name: string;
  readonly user: string;
  readonly queue: string;
  readonly label: string;
  readonly priority: number;
  readonly order: number;
  readonly submittedMs: number;
  readonly unmanaged: boolean;
  /** Nothing for an unmanaged AM. */
  readonly amSize: Resource;
  readonly keepsContainers: boolean;
  readonly record: AppRecord;

  state: RmAppState = "NEW";
  outcome: Outcome | undefined;
  /** Absent between attempts. */
  attempt: Attempt | undefined;
  mailbox = new Mailbox();
  readonly endedAttempts: AttemptReport[] = [];
  /** Attempts that ended through the app's own fault. */
  failures = 0;
  /** Past the limits on running apps and on AMs. Until then its demand is not in the ledger. */
  admitted = false;
  /** By label. */
  readonly accounts = new Map<string, AppAccount>();
  /** Those under a notice. */
  readonly warned = new Set<Container>();
  readonly nodes = new Set<Node>();
  /** The policy's reason for the app's wait, until its next grant. */
  explanation: Blocker | undefined;
  /** The last reason for waiting that went into the log. */
  blockedBy: BlockReason | undefined;
  /** Calls to answer once the app has been accepted or has ended. */
  awaitingAcceptance: (() => void)[] = [];

  progress = 0;
  launchedMs: number | undefined;
  contact = { host: "", rpcPort: -1, trackingUrl: "" };
  /** Of ended containers, in MB and vcores times ms. */
  readonly spent = new Usage();
  readonly preempted = { resource: new Tally(), spent: new Usage(), ams: 0 };

  constructor(record: AppRecord) {
    const { submission } = record;
    this.record = record;
    this.id = submission.applicationId;
    this.name = submission.applicationName;
    this.user = submission.user;
    this.queue = record.queue;
    this.label = record.label;
    this.priority = record.priority;
    this.order = record.order;
    this.submittedMs = record.submittedMs;
    this.unmanaged = !submission.am;
    this.amSize = record.amSize ?? NOTHING;
    this.keepsContainers = submission.keepContainersAcrossApplicationAttempts ?? false;
  }

  /** A copy, so that they can be ended on the way. */
  containers(): Container[] {
    // `flatMap` takes several times as long.
    return ([] as Container[]).concat(...Array.from(this.accounts.values(), (account) => account.containers));
  }
}

export const byPriorityThenAge = (a: App, b: App): number => b.priority - a.priority || a.order - b.order;
