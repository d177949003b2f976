/**
 * A client that lets only a few of each caller's calls through to the RM at once. An unanswered call is sent again
 * and again, so without this a burst that the RM cannot answer at once would grow until it answered nothing.
 */
import { Allowance } from "../../../../shared/allowance.ts";
import { type Address, RM, roleOf } from "../../../../shared/protocol/ids.ts";
import type { NatsClient } from "../../../../shared/runtime/nats/client.ts";

const MOST_AT_THE_RM = 8;
const MOST_UNDER_WAY = 1000;

type Client = Pick<NatsClient, "call">;

class Turnstile {
  readonly #underWay = new Allowance(MOST_UNDER_WAY, "calls that wait for the RM");
  readonly #waiting: (() => void)[] = [];
  #free = MOST_AT_THE_RM;

  async pass<Result>(call: () => Promise<Result>): Promise<Result> {
    this.#underWay.take();
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((enter) => this.#waiting.push(enter));
    try {
      return await call();
    } finally {
      this.#underWay.giveBack();
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free++;
    }
  }
}

/** REST, `usurp status` and Hadoop's clients each call from one address, so a flood of one leaves the others be. */
export function paced(client: Client): Client {
  const turnstiles = new Map<Address, Turnstile>();
  return {
    call(from, to, call, body, signal) {
      const send = () => client.call(from, to, call, body, signal);
      if (to !== RM || roleOf(from) !== "client") return send();
      const turnstile = turnstiles.get(from) ?? new Turnstile();
      turnstiles.set(from, turnstile);
      return turnstile.pass(send);
    },
  };
}
