/** Registering, response ids, resyncing and finishing. */
import type { RequestBody } from "../../../shared/protocol/messages.ts";
import { nextResponseId } from "../../../shared/protocol/messages.ts";
import { type Account, rowKey, type Watcher } from "./account.ts";
import type { Answered, Seen, Sent } from "./wire.ts";

/** Calls that may already have been on their way when the AM was told to stop. */
const CALLS_IN_FLIGHT = 2;
/** New requests under one old responseId that can pass for retries. */
const STALE_ALLOCATES = 3;

function itemsOf({ ask = [], release = [] }: RequestBody<"allocate">): Map<string, unknown> {
  return new Map<string, unknown>([
    ...ask.map((row) => [`the ${row.resourceName} row of ${rowKey(row)}`, row.numContainers] as const),
    ...release.map((id) => [`the release of ${id}`, true] as const),
  ]);
}

export class SessionWatcher implements Watcher {
  /** The reply that told the AM of its attempt's end. */
  over: Seen | undefined;
  unregistered = false;
  readonly #account: Account;
  #registered: Seen | undefined;
  #toldToResync: Seen | undefined;
  #responseId = 0;
  #lastReply: Seen | undefined;
  /** The allocate that the RM acted on under the latest responseId. */
  #applied: Sent<"allocate"> | undefined;
  #stale = 0;
  #callsSinceOver = 0;

  constructor(account: Account) {
    this.#account = account;
  }

  /** The resync that the AM has yet to make. */
  get resyncOwed(): Seen | undefined {
    return this.#toldToResync;
  }

  sent(request: Sent): void {
    const { docket } = this.#account;
    if (this.over) {
      const counts = request.to === "rm" || request.call === "startContainers";
      if (counts && ++this.#callsSinceOver > CALLS_IN_FLIGHT) {
        docket.must(19, "it went on calling after its attempt had ended", this.over, request);
      }
    } else if (request.call === "registerApplicationMaster") {
      if (this.#registered) docket.must(2, "it registered a second time", this.#registered, request);
    } else if (request.call === "allocate" || request.call === "finishApplicationMaster") {
      if (!this.#registered) this.#unregisteredCall(request);
      else if (request.call === "allocate") this.#allocate(request);
      else this.#finish(request);
    }
  }

  answered(reply: Answered): void {
    const { docket } = this.#account;
    if (reply.error === "ApplicationAttemptNotFoundException") {
      this.over ??= reply;
      docket.arisen.add("attempt-over");
      docket.dischargeAll();
    } else if (reply.error === "ApplicationMasterNotRegisteredException") {
      if (this.#registered) this.#toldToResync = reply;
      this.#registered = undefined;
      docket.arisen.add("resync");
    } else if (reply.call === "registerApplicationMaster") this.#register(reply);
    else if (reply.call === "allocate" && reply.body) {
      this.#responseId = reply.body.responseId;
      this.#lastReply = reply;
    } else if (reply.call === "finishApplicationMaster" && reply.body) {
      this.unregistered = reply.body.isUnregistered;
      docket.arisen.add(this.unregistered ? "finished" : "finish-unconfirmed");
    }
  }

  #register(reply: Answered<"registerApplicationMaster">): void {
    const account = this.#account;
    if (!reply.body) {
      account.docket.must(2, "it sent a second register in place of a retry", reply.request, reply);
      return;
    }
    this.#registered = reply;
    this.#lastReply = reply;
    this.#toldToResync = undefined;
    this.#applied = undefined;
    this.#responseId = 0;
    this.#stale = 0;
    account.maximum = reply.body.maximumResourceCapability;
    account.ownContainerId = reply.body.amContainerId;
    account.docket.arisen.add("registered");
  }

  #unregisteredCall(request: Sent): void {
    const { docket } = this.#account;
    if (!this.#toldToResync) docket.must(1, `it called ${request.call} before it had registered`, request);
    else if (++this.#stale > STALE_ALLOCATES) {
      docket.must(18, "it went on calling without registering again", this.#toldToResync, request);
    }
  }

  #allocate(request: Sent<"allocate">): void {
    const { docket, finish } = this.#account;
    const { responseId, ask = [] } = request.body;
    const behind = nextResponseId(responseId) === this.#responseId;
    this.#stale = behind ? this.#stale + 1 : 0;
    if (responseId !== this.#responseId && (!behind || this.#stale > STALE_ALLOCATES)) {
      const message = `it sent responseId ${responseId} where ${this.#responseId} was due`;
      docket.must(3, message, this.#lastReply, request);
    }
    if (finish && ask.some((row) => row.numContainers > 0)) {
      docket.should(24, "it asked for containers after it had finished", finish, request);
    }
    this.#trackUnheard(request);
  }

  /** The RM acts on the first allocate that reaches it under each responseId, and on no other. */
  #trackUnheard(request: Sent<"allocate">): void {
    const { docket } = this.#account;
    const earlier = this.#applied?.body.responseId === request.body.responseId ? this.#applied : undefined;
    const heard = earlier && itemsOf(earlier.body);
    if (!earlier && request.fate !== "dropped") this.#applied = request;
    for (const [item, value] of itemsOf(request.body)) {
      if (this.#applied === request) docket.discharge(item);
      else if (heard?.get(item) !== value) {
        const message = `the RM never acted on ${item}, and it was not sent again`;
        docket.owe(item, { rule: 4, level: "must", message, evidence: [earlier, request] });
      }
    }
  }

  #finish(request: Sent<"finishApplicationMaster">): void {
    const account = this.#account;
    account.finish ??= request;
    account.docket.dischargeAll();
    if (request.body.finalApplicationStatus === "UNDEFINED") {
      account.docket.must(24, "it finished with the status UNDEFINED", request);
    }
  }
}
