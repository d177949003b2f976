import type { CallError } from "../../shared/protocol/errors.ts";
import type { Address } from "../../shared/protocol/ids.ts";
import { NONE } from "../../shared/protocol/lists.ts";
import type { RequestBody } from "../../shared/protocol/messages.ts";
import type { Container } from "../../shared/protocol/records.ts";
import type { Work } from "../../shared/protocol/work.ts";
import type { Context } from "../../shared/runtime/actor.ts";
import type { Answer, Caller } from "../../shared/runtime/rpc.ts";

/** One call to one NM. */
export interface StartCall {
  /** Those that still wait for its answer. */
  containers: RequestBody<"startContainers">["containers"];
  /** Undefined until it is sent. */
  n: number | undefined;
}

/** Starts a step's containers with one call to each NM. */
export class Starts {
  readonly #context: Context;
  readonly #caller: Caller;
  readonly #failed: (container: Container, error: CallError) => void;
  #unsent: Map<Address, StartCall> | undefined;

  constructor(context: Context, caller: Caller, failed: (container: Container, error: CallError) => void) {
    this.#context = context;
    this.#caller = caller;
    this.#failed = failed;
  }

  add(container: Container, work: Work): StartCall {
    if (!this.#unsent) this.#context.defer(() => this.send());
    this.#unsent ??= new Map();
    let call = this.#unsent.get(container.nodeAddress);
    if (call) call.containers.push({ container, work });
    else {
      call = { containers: [{ container, work }], n: undefined };
      this.#unsent.set(container.nodeAddress, call);
    }
    return call;
  }

  /** The end of the step does this anyway. */
  send(): void {
    for (const [nm, call] of this.#unsent ?? NONE) {
      const { containers } = call;
      if (containers.length === 0) continue;
      call.n = this.#caller.call(nm, "startContainers", { containers }, (answer) =>
        this.#answered(call, answer),
      );
    }
    this.#unsent = undefined;
  }

  /** No retry will ask for this container, and no failure of it is reported. */
  withdraw(call: StartCall, containerId: string): void {
    if (call.containers.length === 0) return;
    const containers = call.containers.filter(({ container }) => container.id !== containerId);
    call.containers = containers;
    if (call.n === undefined) return;
    if (containers.length === 0) this.#caller.abandon(call.n);
    else this.#caller.amend(call.n, { containers });
  }

  #answered(call: StartCall, { body, error }: Answer<"startContainers">): void {
    const { containers } = call;
    call.containers = NONE;
    if (body?.failedRequests.length === 0) return;
    const errors = new Map(body?.failedRequests.map((failure) => [failure.containerId, failure.error]));
    for (const { container } of containers) {
      const problem = error ?? errors.get(container.id);
      if (problem) this.#failed(container, problem);
    }
  }
}
