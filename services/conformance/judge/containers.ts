/** Each container's way from its grant to its end. */
import { isDeepStrictEqual } from "node:util";
import type { ReplyBody } from "../../../shared/protocol/messages.ts";
import type { Container, ContainerStatus } from "../../../shared/protocol/records.ts";
import type { Work } from "../../../shared/protocol/work.ts";
import { type Account, givenUpBy, type Holding, knew, type News, type Watcher } from "./account.ts";
import type { Answered, Seen, Sent } from "./wire.ts";

/** The keys of the duties that end with a container. */
export const DUTIES = {
  use: (id: string) => `use ${id}`,
  release: (id: string) => `release ${id}`,
  retry: (id: string) => `retry ${id}`,
  wake: (id: string) => `wake ${id}`,
};

export class ContainerWatcher implements Watcher {
  readonly #account: Account;
  readonly #unusable = new Map<string, News>();

  constructor(account: Account) {
    this.#account = account;
  }

  sent(request: Sent): void {
    for (const id of givenUpBy(request)) this.#giveUp(id, request);
    if (request.call !== "startContainers") return;
    for (const { container, work } of request.body.containers) this.#start(container, work, request);
  }

  answered(reply: Answered): void {
    if (reply.call === "startContainers" && reply.body) this.#started(reply.body, reply);
    if (reply.call !== "allocate" && reply.call !== "registerApplicationMaster") return;
    if (reply.error === "ApplicationMasterNotRegisteredException") this.#resync(reply);
    for (const container of reply.body?.containersFromPreviousAttempts ?? [])
      this.#hold(container, reply, true);
    if (reply.call === "allocate" && reply.body) this.#allocated(reply.body, reply);
  }

  #allocated(body: ReplyBody<"allocate">, reply: Seen): void {
    const account = this.#account;
    for (const { nodeId, nodeUpdateType } of body.updatedNodes) {
      if (nodeUpdateType === "NODE_USABLE") this.#unusable.delete(nodeId);
      else this.#unusable.set(nodeId, account.news(reply, undefined, {}));
    }
    if (this.#unusable.size > 0) account.docket.arisen.add("node-update");
    for (const container of body.allocatedContainers) {
      this.#hold(container, reply, false);
      if (this.#unusable.has(container.nodeId)) account.docket.arisen.add("unusable-grant");
    }
    account.stray = undefined;
    for (const status of body.completedContainersStatuses) this.#complete(status, reply);
  }

  #hold(container: Container, granted: Seen, inherited: boolean): void {
    const { holdings, docket } = this.#account;
    const { id } = container;
    if (holdings.has(id)) return;
    holdings.set(id, { container, granted, inherited });
    const message = `it neither started nor released ${id}`;
    if (inherited) docket.arisen.add("inherited");
    else docket.owe(DUTIES.use(id), { rule: 15, level: "should", message, evidence: [granted] });
  }

  #complete({ containerId: id, exitStatus }: ContainerStatus, reply: Seen): void {
    const account = this.#account;
    const holding = account.holdings.get(id);
    if (!holding || holding.ended) {
      account.mentioned.add(id);
      account.stray = reply;
      account.docket.arisen.add("stray-completion");
      return;
    }
    holding.ended = account.news(reply, holding, { exitStatus });
    if (holding.granted === reply) account.docket.arisen.add("dead-grant");
    this.#dischargeDuties(id);
  }

  #dischargeDuties(id: string): void {
    for (const key of Object.values(DUTIES)) this.#account.docket.discharge(key(id));
  }

  #resync(reply: Seen): void {
    this.#unusable.clear();
    for (const [id, { givenUp, ended, refused }] of this.#account.holdings) {
      if (givenUp?.call !== "allocate" || ended || refused) continue;
      const message = `it did not tell the new RM of its release of ${id}`;
      this.#account.docket.owe(DUTIES.release(id), {
        rule: 18,
        level: "must",
        message,
        evidence: [givenUp, reply],
      });
    }
  }

  #giveUp(id: string, request: Seen): void {
    const { holdings, docket, mentioned, ownContainerId } = this.#account;
    const holding = holdings.get(id);
    docket.arisen.add("released");
    if (holding) holding.givenUp ??= request;
    else if (id === ownContainerId) this.#account.leftByChoice = true;
    else if (!mentioned.has(id)) {
      docket.must(11, `it gave up ${id}, which it was never given`, request);
    }
    this.#dischargeDuties(id);
  }

  #start(container: Container, work: Work, request: Seen): void {
    const { holdings, docket } = this.#account;
    const holding = holdings.get(container.id);
    if (!holding) {
      docket.must(12, `it started ${container.id}, which it was never granted`, request);
      return;
    }
    this.#checkStart(holding, container, request);
    holding.start ??= request;
    if (work.kind === "task") holding.task = work;
    docket.discharge(DUTIES.use(container.id));
  }

  #checkStart(holding: Holding, presented: Container, request: Seen): void {
    const { docket } = this.#account;
    const { container, granted, started, givenUp, ended } = holding;
    const { id, nodeAddress, nodeId } = container;
    if (request.to !== nodeAddress) {
      docket.must(12, `it sent the start of ${id} to ${request.to}, not ${nodeAddress}`, granted, request);
    } else if (!isDeepStrictEqual(presented.containerToken, container.containerToken)) {
      docket.must(12, `it changed the token of ${id}`, granted, request);
    } else if (!isDeepStrictEqual(presented.resource, container.resource)) {
      docket.must(12, `it changed the size of ${id}`, granted, request);
    }
    if (started && started.n !== request.n) docket.must(13, `it started ${id} twice`, started, request);
    if (givenUp && request.n > givenUp.n)
      docket.must(14, `it started ${id} after giving it up`, givenUp, request);
    if (knew(ended, request))
      docket.must(14, `it started ${id}, which had completed`, ended.message, request);
    const unusable = this.#unusable.get(nodeId);
    if (unusable && (unusable.message === granted || request.n > unusable.knownAfter)) {
      docket.should(
        23,
        `it started ${id} on ${nodeId}, which was reported unusable`,
        unusable.message,
        request,
      );
    }
  }

  #started({ succeededRequests, failedRequests }: ReplyBody<"startContainers">, reply: Seen): void {
    const { holdings, docket } = this.#account;
    for (const id of succeededRequests) {
      const holding = holdings.get(id);
      if (holding) holding.started ??= reply;
    }
    for (const { containerId: id, error } of failedRequests) {
      const holding = holdings.get(id);
      if (error.name === "InvalidContainerException") docket.arisen.add("void-grant");
      if (!holding || holding.started || holding.givenUp || holding.ended) continue;
      holding.refused = reply;
      const message = `it did not release ${id}, whose start had failed`;
      docket.owe(DUTIES.release(id), {
        rule: 16,
        level: "should",
        message,
        evidence: [holding.start, reply],
      });
    }
  }
}
