/** All that the gateway needs of a cluster. */
import { Overload } from "../../shared/allowance.ts";
import type { Event } from "../../shared/protocol/events.ts";
import { type Address, RM } from "../../shared/protocol/ids.ts";
import type { Call, ReplyBody, RequestBody } from "../../shared/protocol/messages.ts";
import type { NatsClient } from "../../shared/runtime/nats/client.ts";
import type { Scenario } from "../../shared/scenario/model.ts";
import { javaError, tooBusy } from "./exceptions.ts";
import type { Session } from "./wire/service.ts";

export interface Cluster {
  readonly scenario: Pick<Scenario, "nodes" | "scheduler">;
  readonly zeroUnixMs: number;
  readonly speed: number;
  /** Repeats a call until it is answered, so a Hadoop client simply waits out a failover. */
  readonly client: Pick<NatsClient, "call">;
  /** Returns a function that removes the listener. */
  onEvent(listener: (event: Event) => void): () => void;
}

/** Makes one call, and throws a refusal as its Java exception. */
export type Ask = <C extends Call>(call: C, body: RequestBody<C>) => Promise<ReplyBody<C>>;

export function asker({ client }: Cluster, from: Address, to: Address, signal: AbortSignal): Ask {
  return async (call, body) => {
    const answer = await client.call(from, to, call, body, signal).catch((error) => {
      throw error instanceof Overload ? tooBusy(error) : error;
    });
    if (answer.error) throw javaError(answer.error);
    return answer.body;
  };
}

export function clientAsker(cluster: Cluster, { signal }: Session): Ask {
  return asker(cluster, "client-hadoop", RM, signal);
}
