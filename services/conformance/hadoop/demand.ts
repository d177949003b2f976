/** For an AM whose work is unknown: what it asked for and ran is all that says what it needs. */
import { isBlameless } from "../../../shared/protocol/exit-status.ts";
import { ANY } from "../../../shared/protocol/records.ts";
import { type Account, type Holding, rowKey, type Watcher } from "../judge/account.ts";
import type { Answered, Seen, Sent } from "../judge/wire.ts";

const replace = (id: string) => `replace ${id}`;
const resend = (key: string) => `resend ${key}`;

export class DemandWatcher implements Watcher {
  readonly #account: Account;
  /** The count that the RM had for each key when the last request left. A resync wipes the account's own. */
  #asked = new Map<string, number>();
  /** Containers that the cluster took, and that nothing has been asked for in place of. */
  #unreplaced: string[] = [];
  #lastLoss: { holding: Holding; reply: Seen } | undefined;
  #taskFailed = false;

  constructor(account: Account) {
    this.#account = account;
  }

  sent(request: Sent): void {
    if (request.call === "allocate") this.#allocate(request);
    else if (request.call === "finishApplicationMaster") this.#finish(request);
    if (request.to === "rm") this.#asked = new Map(this.#account.pending);
  }

  answered(reply: Answered): void {
    const { docket, holdings } = this.#account;
    if (reply.error === "ApplicationMasterNotRegisteredException") this.#resync(reply);
    for (const holding of holdings.values()) {
      if (holding.started) docket.arisen.add("running");
      if (holding.refused === reply) this.#lose(holding, reply);
      else if (holding.ended?.message === reply) this.#ended(holding, holding.ended.exitStatus, reply);
    }
  }

  #ended(holding: Holding, exitStatus: number, reply: Seen): void {
    if (holding.refused || holding.givenUp || exitStatus === 0) return;
    this.#account.docket.arisen.add(isBlameless(exitStatus) ? "task-lost" : "task-failed");
    if (isBlameless(exitStatus)) this.#lose(holding, reply);
    else this.#taskFailed = true;
  }

  /** The app may have had no more use for it, so this is never more than a warning. */
  #lose(holding: Holding, reply: Seen): void {
    const { id } = holding.container;
    const message = `it did not ask again for the work lost with ${id}`;
    this.#lastLoss = { holding, reply };
    this.#unreplaced.push(id);
    this.#account.docket.owe(replace(id), { rule: 22, level: "should", message, evidence: [reply] });
  }

  #resync(reply: Seen): void {
    for (const [key, count] of this.#asked) {
      if (count <= 0) continue;
      const message = `it did not tell the new RM of its ask under ${key}`;
      this.#account.docket.owe(resend(key), { rule: 18, level: "must", message, evidence: [reply] });
    }
  }

  #allocate(request: Sent<"allocate">): void {
    const { docket } = this.#account;
    const { ask = [], blacklistRequest } = request.body;
    for (const row of ask.filter(({ resourceName }) => resourceName === ANY)) {
      docket.discharge(resend(rowKey(row)));
      for (const id of this.#unreplaced.splice(0, row.numContainers)) docket.discharge(replace(id));
    }
    const node = this.#lastLoss?.holding.container.nodeId;
    if (node && !this.#taskFailed && this.#blamesNode(node, blacklistRequest?.blacklistAdditions)) {
      docket.should(22, `it blacklisted ${node}, which was not to blame`, this.#lastLoss?.reply, request);
    }
  }

  #blamesNode(node: string, additions: string[] = []): boolean {
    return additions.includes(node) && !this.#account.docket.arisen.has("node-update");
  }

  #finish(request: Sent<"finishApplicationMaster">): void {
    if (request.body.finalApplicationStatus !== "FAILED" || !this.#lastLoss || this.#taskFailed) return;
    const message = `it failed the app for losing ${this.#lastLoss.holding.container.id}`;
    this.#account.docket.should(22, message, this.#lastLoss.reply, request);
  }
}
