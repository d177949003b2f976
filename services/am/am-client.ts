import { ContainerMap } from "../../shared/protocol/container-map.ts";
import { appended, NONE } from "../../shared/protocol/lists.ts";
import type { Message, ReplyBody, RequestBody } from "../../shared/protocol/messages.ts";
import type { Container, ContainerStatus, FinalStatus } from "../../shared/protocol/records.ts";
import type { Work } from "../../shared/protocol/work.ts";
import type { Actor, Context } from "../../shared/runtime/actor.ts";
import { type Answer, Caller } from "../../shared/runtime/rpc.ts";
import type { AmHandler } from "./am-handler.ts";
import { AskTable } from "./asks.ts";
import { Blacklist } from "./blacklist.ts";
import { type Notice, readNotices } from "./notices.ts";
import { type Allocate, RmSession } from "./rm-session.ts";
import { type StartCall, Starts } from "./starts.ts";

/** Each reply repeats every notice, so with many of them a call for each release would cost their square. */
const NOTICES_A_MS = 100;
const MOST_HURRIED_CALLS_A_BEAT = 10;

interface Held {
  readonly id: string;
  readonly container: Container;
  state: "granted" | "launched" | "released";
  start: StartCall | undefined;
  /** The other calls to its NM that may still be unanswered. */
  calls: number[];
}

function newHeld(container: Container, state: Held["state"]): Held {
  return { id: container.id, container, state, start: undefined, calls: NONE };
}

/** The protocol's side of an AM: response ids, retries, resyncs, the ask table and each container's fate. */
export class AmClient implements Actor {
  readonly asks = new AskTable();
  readonly blacklist = new Blacklist();
  /** From 0 to 1. */
  progress = 0;
  /** Undefined for an unmanaged AM. */
  ownContainerId: string | undefined;
  readonly #context: Context;
  readonly #heartbeatMs: number;
  readonly #handler: AmHandler;
  readonly #caller: Caller;
  readonly #session: RmSession;
  readonly #starts: Starts;
  readonly #held = new ContainerMap<Held>();
  readonly #warned = new Set<string>();
  readonly #unusableNodes = new Set<string>();
  #releases: string[] = NONE;
  #releasedOwn = false;
  #sentProgress = 0;
  #registeredBefore = false;

  constructor(context: Context, heartbeatMs: number, handler: AmHandler) {
    this.#context = context;
    this.#heartbeatMs = heartbeatMs;
    this.#handler = handler;
    this.#caller = new Caller(context);
    this.#starts = new Starts(context, this.#caller, (container, error) => {
      // The handler may have released it on hearing of another in the same call.
      if (this.#held.get(container.id)?.state !== "launched") return;
      this.release(container.id);
      handler.launchFailed(container, error);
    });
    this.#session = new RmSession(context, this.#caller, {
      registration: () => this.#registration(),
      registered: (reply) => this.#registered(reply),
      nextAllocate: (responseId) => this.#nextAllocate(responseId),
      allocated: (reply, request) => this.#allocated(reply, request),
      rejected: (error) => this.finish("FAILED", `${error.name}: ${error.message}`),
    });
  }

  start(): void {
    this.#session.call();
    this.#context.beatEvery(this.#heartbeatMs);
  }

  receive(message: Message): void {
    if (message.kind === "reply") this.#caller.receive(message);
  }

  beat(): void {
    this.#caller.retry(this.#heartbeatMs / 2);
    this.#session.call();
  }

  idle(): boolean {
    const unsent = this.asks.changed.any || this.#releases.length > 0 || this.blacklist.changed.any;
    return !unsent && this.#caller.idle && this.progress === this.#sentProgress && !this.#session.finishing;
  }

  isWarned(containerId: string | undefined): boolean {
    return containerId !== undefined && this.#warned.size > 0 && this.#warned.has(containerId);
  }

  launch(container: Container, work: Work): void {
    const held = this.#held.get(container.id);
    if (held?.state !== "granted") throw new Error(`${container.id} is not a fresh grant`);
    held.state = "launched";
    held.start = this.#starts.add(container, work);
  }

  /** `done` is not called if the container is released, or heard to have ended, first. */
  checkpoint(
    containerId: string,
    suspend: boolean,
    done: (answer: Answer<"checkpointContainer">) => void = () => {},
  ): void {
    this.#callNm(containerId, "checkpointContainer", { containerId, suspend }, done);
  }

  /** The NM's own word on a container, which can be a heartbeat ahead of the RM's. */
  status(containerId: string, done: (status: ContainerStatus | undefined) => void): void {
    const request = { containerIds: [containerId] };
    this.#callNm(containerId, "getContainerStatuses", request, ({ body }) => done(body?.statuses[0]));
  }

  /** Goes with the next beat, or sooner for a container that the RM is waiting for. */
  release(containerId: string): void {
    const held = this.#held.get(containerId);
    if (containerId === this.ownContainerId && !this.#releasedOwn) this.#releasedOwn = true;
    else if (!held || held.state === "released") return;
    if (held) {
      held.state = "released";
      this.#abandonCalls(held);
    }
    this.#releases = appended(this.#releases, containerId);
    if (this.#warned.size === 0) return;
    const gatherMs = Math.min(
      this.#warned.size / NOTICES_A_MS,
      this.#heartbeatMs / MOST_HURRIED_CALLS_A_BEAT,
    );
    this.#session.hurryAfter(Math.floor(gatherMs));
  }

  /** Unregisters, and then ends the AM. */
  finish(finalApplicationStatus: Exclude<FinalStatus, "UNDEFINED">, diagnostics = ""): void {
    this.#session.finish({ finalApplicationStatus, diagnostics });
  }

  #callNm<C extends "checkpointContainer" | "getContainerStatuses">(
    containerId: string,
    call: C,
    body: RequestBody<C>,
    answered: (answer: Answer<C>) => void,
  ): void {
    const held = this.#held.get(containerId);
    if (held?.state !== "launched") return;
    this.#starts.send();
    held.calls = appended(held.calls, this.#caller.call(held.container.nodeAddress, call, body, answered));
  }

  #abandonCalls({ id, start, calls }: Held): void {
    if (start) this.#starts.withdraw(start, id);
    if (!this.#caller.idle) for (const n of calls) this.#caller.abandon(n);
  }

  #registration(): RequestBody<"registerApplicationMaster"> {
    if (!this.#registeredBefore) return {};
    return { held: this.#held.values().map(({ container: { id, nodeId } }) => ({ id, nodeId })) };
  }

  #registered(reply: ReplyBody<"registerApplicationMaster">): void {
    this.ownContainerId = reply.amContainerId;
    if (this.#registeredBefore) this.#resync();
    else this.#handler.registered(reply);
    this.#registeredBefore = true;
    for (const container of reply.containersFromPreviousAttempts) this.#inherit(container);
    this.#handler.settled?.();
  }

  /** A new RM knows nothing that we told the old one, and means none of the old one's notices. */
  #resync(): void {
    this.asks.resend();
    this.blacklist.resend();
    this.#releases = this.#held
      .values()
      .filter(({ state }) => state === "released")
      .map(({ id }) => id);
    if (this.#releasedOwn && this.ownContainerId) this.#releases.push(this.ownContainerId);
    this.#unusableNodes.clear();
    for (const id of this.#warned) this.#cancel(id);
  }

  #nextAllocate(responseId: number): Allocate {
    const request: Allocate = { responseId, progress: this.progress, ask: this.asks.takeRows() };
    this.#sentProgress = this.progress;
    if (this.#releases.length > 0) {
      request.release = this.#releases;
      this.#releases = NONE;
    }
    if (this.blacklist.changed.any) request.blacklistRequest = this.blacklist.takeChanges();
    return request;
  }

  /** Grants are recorded before completions and used after them, so one that has both is never started. */
  #allocated(reply: ReplyBody<"allocate">, request: Allocate): void {
    const { allocatedContainers: grants, preemptionMessage } = reply;
    for (const { nodeId, nodeUpdateType } of reply.updatedNodes) {
      if (nodeUpdateType === "NODE_USABLE") this.#unusableNodes.delete(nodeId);
      else this.#unusableNodes.add(nodeId);
    }
    if (request.ask && grants.length > 0) this.asks.crossed(request.ask, grants);
    for (const container of grants) {
      if (!this.#held.has(container.id)) this.#held.add(newHeld(container, "granted"));
    }
    for (const container of reply.containersFromPreviousAttempts) this.#inherit(container);
    for (const status of reply.completedContainersStatuses) this.#complete(status);
    if (preemptionMessage) {
      for (const id of preemptionMessage.cancelled ?? []) this.#cancel(id);
      this.#warn(readNotices(preemptionMessage, this.#context));
    }
    for (const container of grants) this.#offer(container);
    this.#handler.settled?.();
  }

  #inherit(container: Container): void {
    if (this.#held.has(container.id) || container.id === this.ownContainerId) return;
    this.#held.add(newHeld(container, "launched"));
    if (!this.#handler.inherited?.(container)) this.release(container.id);
  }

  #complete(status: ContainerStatus): void {
    const { containerId, exitStatus } = status;
    const held = this.#held.remove(containerId);
    if (!held) {
      this.#handler.strayCompleted?.(status);
      return;
    }
    if (this.#warned.size > 0) this.#warned.delete(containerId);
    this.#abandonCalls(held);
    this.#context.emit({
      type: "heard",
      container: containerId,
      exit: exitStatus,
      t: 0,
      actor: "",
      life: 0,
      seq: 0,
    });
    if (held.state !== "granted") this.#handler.completed(status);
  }

  #cancel(containerId: string): void {
    if (this.#warned.delete(containerId)) this.#handler.cancelled?.(containerId);
  }

  #warn(notices: readonly Notice[]): void {
    const fresh = notices.filter(({ containerId: id }) => {
      const state = id === this.ownContainerId ? "launched" : this.#held.get(id)?.state;
      if (state === undefined || state === "released" || this.#warned.has(id)) return false;
      this.#warned.add(id);
      return state === "launched";
    });
    if (fresh.length > 0) this.#handler.warned?.(fresh);
  }

  #offer(container: Container): void {
    const held = this.#held.get(container.id);
    if (held && held.state !== "granted") return;
    const ask = this.asks.of(container);
    const usable = held && !this.#unusableNodes.has(container.nodeId) && !this.#session.finishing;
    if (usable && ask && ask.count > 0) this.#handler.granted(container, ask);
    if (held && held.state !== "granted") return;
    this.release(container.id);
    // The RM counted this grant as serving the ask, and it did not.
    ask?.touchAll();
  }
}
