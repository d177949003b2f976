import type { MessageEvent } from "../../protocol/events.ts";
import type { Address } from "../../protocol/ids.ts";
import type { Message } from "../../protocol/messages.ts";
import type { Work } from "../../protocol/work.ts";
import type { Edge } from "./edge.ts";
import type { Host } from "./host.ts";
import { type Arrivals, type Passage, UNTOUCHED } from "./network.ts";

/** One actor's attachment to the network. */
export class Link {
  readonly #host: Host;
  readonly #edge: Edge;
  #drawnAtMs = -1;
  #draws = 0;

  constructor(host: Host, edge: Edge) {
    this.#host = host;
    this.#edge = edge;
  }

  arrivals(from: Address, to: Address, { kind, call }: Pick<Passage, "kind" | "call">): Arrivals {
    const { network } = this.#host;
    if (!network.faulty) return UNTOUCHED;
    const nowMs = this.#host.now();
    if (nowMs !== this.#drawnAtMs) this.#draws = 0;
    this.#drawnAtMs = nowMs;
    return network.arrivals({ from, to, kind, call }, nowMs, () => this.#draws++);
  }

  /** Calls back once for each copy, when it arrives. */
  carry(arrivals: Arrivals, arrived: () => void): void {
    for (const delayMs of arrivals) {
      if (delayMs === 0) arrived();
      else this.#host.at(this.#host.now() + delayMs, arrived, this.#edge);
    }
  }
}

export function messageEvent(message: Message, arrivals: Arrivals): MessageEvent {
  const { kind, from, to, call, n } = message;
  const carriesWork = kind === "request" && (call === "startContainers" || call === "submitApplication");
  const body = carriesWork ? JSON.parse(JSON.stringify(message.body, withoutSecrets)) : message.body;
  const error = message.kind === "reply" ? message.error?.name : undefined;
  return { type: "message", kind, from, to, call, n, fate: fateOf(arrivals), body, error };
}

/** A command's line and environment can hold tokens, and the log is there to be shared. */
function withoutSecrets(key: string, value: unknown): unknown {
  const isCommand = key === "work" && (value as Work | undefined)?.kind === "command";
  return isCommand ? { kind: "command", command: "", environment: {}, files: [] } : value;
}

function fateOf(arrivals: Arrivals): MessageEvent["fate"] {
  if (arrivals.length === 0) return "dropped";
  if (arrivals.length > 1) return "duplicated";
  return arrivals[0] === 0 ? "delivered" : "delayed";
}
