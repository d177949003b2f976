import { NONE } from "../../../shared/protocol/lists.ts";
import type { NodeUpdate } from "../../../shared/protocol/records.ts";

/** A place in the chain. Those that every reader has passed are collected as garbage. */
interface Link {
  next: { readonly update: NodeUpdate; readonly rest: Link } | undefined;
}

/** Nodes' changes of state. Each is noted once, however many AMs are to hear of it. */
export class NodeNews {
  #end: Link = { next: undefined };

  add(update: NodeUpdate): void {
    const rest = { next: undefined };
    this.#end.next = { update, rest };
    this.#end = rest;
  }

  /** It will hear of all that is added from now on. */
  subscribe(): NodeNewsReader {
    return new NodeNewsReader(this.#end);
  }
}

export class NodeNewsReader {
  #at: Link;

  constructor(at: Link) {
    this.#at = at;
  }

  get any(): boolean {
    return this.#at.next !== undefined;
  }

  /** The latest of each node. */
  take(): NodeUpdate[] {
    if (!this.any) return NONE;
    const latest = new Map<string, NodeUpdate>();
    for (let { next } = this.#at; next; next = next.rest.next) {
      latest.set(next.update.nodeId, next.update);
      this.#at = next.rest;
    }
    return [...latest.values()];
  }
}
