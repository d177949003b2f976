import type { Address } from "../../shared/protocol/ids.ts";
import type { Message } from "../../shared/protocol/messages.ts";
import type { Actor, Context, Listener } from "../../shared/runtime/actor.ts";
import { ActiveRm, type RmOptions } from "./active-rm.ts";
import { weigh } from "./durable.ts";
import { Leadership } from "./leadership.ts";

export type { RmOptions };

/** The RM as an actor. It is silent on standby, and starts afresh from the journal each time it takes over. */
export class ResourceManager implements Actor {
  readonly #context: Context;
  readonly #options: RmOptions;
  #active: ActiveRm | undefined;

  constructor(context: Context, options: RmOptions) {
    this.#context = context;
    this.#options = options;
  }

  start(): void {
    const context = this.#context;
    const leadership: Leadership = new Leadership(context, this.#options.settings.cluster.leaseMs, weigh, {
      elected: () => {
        context.log.info({ epoch: leadership.epoch }, "active");
        this.#active = new ActiveRm(context, leadership, this.#options);
        this.#active.start();
      },
      resumed: () => this.#active?.resume(),
      deposed: () => {
        context.log.warn({ epoch: leadership.epoch }, "deposed");
        context.emit({ type: "rm", state: "standby", epoch: leadership.epoch });
        this.#active?.retire();
        this.#active = undefined;
      },
    });
    leadership.start();
  }

  receive(message: Message): void {
    this.#active?.receive(message);
  }

  listener(peer: Address): Listener | undefined {
    return this.#active?.listener(peer);
  }
}
