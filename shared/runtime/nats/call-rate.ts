/** Guards an actor from an outside AM that calls without waiting for answers, faster than they can be given. */
import { roleOf } from "../../protocol/ids.ts";
import { type Decoded, decode, type Route } from "./codec.ts";
import { PerSecond } from "./per-second.ts";

export const MOST_CALLS_A_SECOND = 2000;

export class CallRate {
  /** By sender and receiver. */
  readonly #calls = new PerSecond();

  /** Decodes a message. The first call past the limit is refused, and the rest of that second's are lost. */
  admit(route: Route, bytes: Uint8Array): Decoded | undefined {
    if (roleOf(route.from) !== "am") return decode(route, bytes);
    const link = `${route.from} ${route.to}`;
    const calls = this.#calls.of(link);
    if (calls > MOST_CALLS_A_SECOND) return undefined;
    const decoded = decode(route, bytes);
    const isOurs = decoded.reason === undefined && decoded.dueMs !== undefined;
    if (isOurs) return decoded;
    this.#calls.add(link, 1);
    if (calls < MOST_CALLS_A_SECOND) return decoded;
    return {
      reason: `over the limit of ${MOST_CALLS_A_SECOND.toLocaleString("en")} calls a second from one AM`,
      request:
        decoded.reason === undefined ? { life: decoded.message.life, n: decoded.message.n } : decoded.request,
    };
  }
}
