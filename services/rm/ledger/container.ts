import type { ContainerState, NoticeReason } from "../../../shared/protocol/events.ts";
import type { ContainerStatus, Container as Grant } from "../../../shared/protocol/records.ts";
import type { Resource } from "../../../shared/protocol/resource.ts";
import type { App } from "../apps/app.ts";
import type { AppAccount, Queue } from "./account.ts";
import type { Ask, Locality } from "./ask.ts";
import type { Node } from "./node.ts";

export interface Notice {
  readonly reason: NoticeReason;
  /** The earliest time of a kill. */
  readonly deadlineMs: number;
  readonly contract: "strict" | "negotiable";
  /** Whom the room is meant for. */
  readonly for?: Queue | undefined;
  readonly forApp?: App | undefined;
  /** What would do instead under a negotiable contract. The default is a container as large, anywhere. */
  readonly substitute?: { resourceName: string; capability: Resource } | undefined;
}

export class Container {
  readonly id: string;
  /** As its AM and NM know it. */
  readonly grant: Grant;
  readonly account: AppAccount;
  readonly app: App;
  readonly node: Node;
  readonly size: Resource;
  readonly am: boolean;
  /** Higher for each later grant. */
  readonly serial: number;
  readonly grantedMs: number;
  state: ContainerState = "NEW";
  notice: Notice | undefined;
  /** The rows that the grant used up, kept until its AM fetches it so that a kill can give them back. */
  source: { readonly ask: Ask; readonly locality: Locality } | undefined;
  /** Set by its ending. */
  status: ContainerStatus | undefined;
  /** Whether it takes room on its node. */
  occupies = false;
  /** The RM forgets an ended container once its NM and its AM have both acknowledged the ending. */
  awaitsNm = false;
  awaitsAm = false;

  constructor(grant: Grant, account: AppAccount, node: Node, am: boolean) {
    this.id = grant.id;
    this.grant = grant;
    this.account = account;
    this.app = account.app;
    this.node = node;
    this.size = grant.resource;
    this.am = am;
    this.serial = grant.containerToken.serial;
    this.grantedMs = grant.containerToken.grantedMs;
  }
}
