import type { Ask } from "./ask.ts";
import type { Node } from "./node.ts";

/** Room for one container on one node, kept for one ask: `planned`'s claim or wait, or Hadoop's reservation. */
export class Hold {
  /** 0 while it is only pencilled in. */
  id = 0;
  readonly kind: "claim" | "wait" | "reservation";
  readonly ask: Ask;
  readonly node: Node;
  readonly sinceMs: number;
  /** When a claim's victims will be gone. Infinity for a claim on leftovers, which keeps no notice alive. */
  dueMs = Infinity;
  /** A victim has gone for this claim, so it stays on its node. */
  pinned = false;

  constructor(kind: Hold["kind"], ask: Ask, node: Node, sinceMs: number) {
    this.kind = kind;
    this.ask = ask;
    this.node = node;
    this.sinceMs = sinceMs;
  }
}
