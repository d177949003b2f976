/** Guards an actor from an outside AM that calls without waiting for answers, faster than they can be given. */
import { roleOf } from "../../protocol/ids.ts";
import { type Decoded, decode, type Route } from "./codec.ts";
import { PerSecond } from "./per-second.ts";

export const MOST_CALLS_A_SECOND = 2000;
/** To all the actors of one process, which share its thread. An AM may start a container on each of thousands at once. */
export const MOST_CALLS_A_SECOND_IN_ALL = 10_000;

export class CallRate {
  /** By sender, and by sender and receiver. */
  readonly #calls = new PerSecond();

  /** Decodes a message. The first call past a limit is refused, and the rest of that second's are lost. */
  admit(route: Route, bytes: Uint8Array): Decoded | undefined {
    if (roleOf(route.from) !== "am") return decode(route, bytes);
    const link = `${route.from} ${route.to}`;
    if (this.#calls.of(link) > MOST_CALLS_A_SECOND) return undefined;
    if (this.#calls.of(route.from) > MOST_CALLS_A_SECOND_IN_ALL) return undefined;
    const decoded = decode(route, bytes);
    const isOurs = decoded.reason === undefined && decoded.dueMs !== undefined;
    if (isOurs) return decoded;
    if (this.#calls.add(link, 1) > MOST_CALLS_A_SECOND) return refusal(decoded, MOST_CALLS_A_SECOND);
    const isTooMany = this.#calls.add(route.from, 1) > MOST_CALLS_A_SECOND_IN_ALL;
    return isTooMany ? refusal(decoded, MOST_CALLS_A_SECOND_IN_ALL) : decoded;
  }
}

const refusal = (call: Decoded, most: number): Decoded => ({
  reason: `over the limit of ${most.toLocaleString("en")} calls a second from one AM`,
  request: call.reason === undefined ? { life: call.message.life, n: call.message.n } : call.request,
});
