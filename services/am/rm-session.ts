import type { CallError } from "../../shared/protocol/errors.ts";
import { RM } from "../../shared/protocol/ids.ts";
import type { ReplyBody, RequestBody } from "../../shared/protocol/messages.ts";
import type { Context, Timer } from "../../shared/runtime/actor.ts";
import type { Answer, Caller } from "../../shared/runtime/rpc.ts";

const FINISH_POLL_MS = 100;

export type Allocate = RequestBody<"allocate">;
export type Outcome = RequestBody<"finishApplicationMaster">;

export interface SessionOwner {
  registration(): RequestBody<"registerApplicationMaster">;
  registered(reply: ReplyBody<"registerApplicationMaster">): void;
  nextAllocate(responseId: number): Allocate;
  allocated(reply: ReplyBody<"allocate">, request: Allocate): void;
  /** The RM applied none of the request. */
  rejected(error: CallError, request: Allocate): void;
}

/** An AM's calls to the RM, one at a time: register, allocate, register again when told to, and finish. */
export class RmSession {
  readonly #context: Context;
  readonly #caller: Caller;
  readonly #owner: SessionOwner;
  /** Undefined until registered. */
  #responseId: number | undefined;
  #busy = false;
  #hurried = false;
  #gathering: Timer | undefined;
  #outcome: Outcome | undefined;

  constructor(context: Context, caller: Caller, owner: SessionOwner) {
    this.#context = context;
    this.#caller = caller;
    this.#owner = owner;
  }

  get finishing(): boolean {
    return this.#outcome !== undefined;
  }

  /** Makes whichever call is due, unless one is under way. */
  call(): void {
    if (this.#busy) return;
    this.#busy = true;
    this.#hurried = false;
    if (this.#responseId === undefined) this.#register();
    else if (this.#outcome) this.#finish(this.#outcome);
    else this.#allocate(this.#responseId);
  }

  /** Calls as soon as it can, without waiting for a beat. */
  hurry(): void {
    if (this.#hurried) return;
    this.#hurried = true;
    if (!this.#busy) this.#context.defer(() => this.call());
  }

  /** The same, once there has been time for more to go with the call. */
  hurryAfter(delayMs: number): void {
    if (delayMs === 0) this.hurry();
    else {
      this.#gathering ??= this.#context.after(delayMs, () => {
        this.#gathering = undefined;
        this.hurry();
      });
    }
  }

  finish(outcome: Outcome): void {
    this.#outcome ??= outcome;
    this.hurry();
  }

  #register(): void {
    this.#caller.call(RM, "registerApplicationMaster", this.#owner.registration(), ({ body, error }) => {
      if (error) return this.#giveUp(error);
      this.#responseId = 0;
      this.#owner.registered(body);
      this.#busy = false;
      this.call();
    });
  }

  #allocate(responseId: number): void {
    const request = this.#owner.nextAllocate(responseId);
    this.#caller.call(RM, "allocate", request, (answer) => this.#allocated(answer, request));
  }

  #allocated({ body, error }: Answer<"allocate">, request: Allocate): void {
    if (body) {
      this.#responseId = body.responseId;
      this.#owner.allocated(body, request);
    } else if (REJECTS_ONE_CALL.has(error.name)) this.#owner.rejected(error, request);
    else {
      this.#resyncOrGiveUp(error);
      return;
    }
    this.#busy = false;
    if (this.#hurried) this.call();
  }

  #finish(outcome: Outcome): void {
    this.#caller.call(RM, "finishApplicationMaster", outcome, ({ body, error }) => {
      if (error) this.#resyncOrGiveUp(error);
      else if (body.isUnregistered) this.#context.exit(0);
      else this.#context.after(FINISH_POLL_MS, () => this.#finish(outcome));
    });
  }

  #resyncOrGiveUp(error: CallError): void {
    if (error.name === "ApplicationMasterNotRegisteredException") this.#register();
    else this.#giveUp(error);
  }

  #giveUp(error: CallError): void {
    this.#context.log.warn({ error }, "the RM has ended this attempt");
    this.#context.exit(this.#outcome ? 0 : 1);
  }
}

const REJECTS_ONE_CALL = new Set<CallError["name"]>([
  "InvalidResourceRequestException",
  "InvalidLabelResourceRequestException",
  "InvalidResourceBlacklistRequestException",
  "InvalidContainerReleaseException",
  "MalformedMessageException",
]);
