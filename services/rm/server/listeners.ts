/** The RM's end of each link, for the simulator: whether an empty heartbeat would change anything. */
import { type Address, roleOf } from "../../../shared/protocol/ids.ts";
import type { Listener } from "../../../shared/runtime/actor.ts";
import type { ActiveRm } from "../active-rm.ts";
import type { Attempt } from "../apps/attempt.ts";
import type { Node } from "../ledger/node.ts";

export function listenerFor(rm: ActiveRm, peer: Address): Listener | undefined {
  if (roleOf(peer) === "nm") {
    const node = rm.nodes.at(peer);
    return node && new NmListener(rm, node);
  }
  const attempt = rm.attempts.get(peer);
  return attempt && new AmListener(rm, attempt);
}

class NmListener implements Listener {
  readonly #rm: ActiveRm;
  readonly #node: Node;
  readonly #life: number;

  constructor(rm: ActiveRm, node: Node) {
    this.#rm = rm;
    this.#node = node;
    this.#life = node.life;
  }

  get current(): boolean {
    return this.#node.state === "RUNNING" && this.#node.life === this.#life;
  }

  hearQuietly(nowMs: number): boolean {
    const node = this.#node;
    if (!this.current || node.hasOrders || !this.#rm.inOffice(nowMs)) return false;
    node.heardMs = nowMs;
    return this.#rm.scheduling.quiet(node);
  }
}

class AmListener implements Listener {
  readonly #rm: ActiveRm;
  readonly #attempt: Attempt;

  constructor(rm: ActiveRm, attempt: Attempt) {
    this.#rm = rm;
    this.#attempt = attempt;
  }

  get current(): boolean {
    return this.#attempt.state === "RUNNING";
  }

  hearQuietly(nowMs: number): boolean {
    const attempt = this.#attempt;
    const hasNews = attempt.app.mailbox.due || attempt.nodeNews?.any;
    if (!this.current || hasNews || !this.#rm.inOffice(nowMs)) return false;
    attempt.heardMs = nowMs;
    return true;
  }
}
