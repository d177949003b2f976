import type { NetworkRule } from "../../../shared/runtime/edge/network.ts";
import type { Target } from "../../../shared/scenario/model.ts";
import { NATS } from "../stage.ts";
import type { Action, Cause, Scene } from "./scene.ts";

const EVERYONE = ["*"];

export const TOTAL_LOSS = { drop: 1, duplicate: 0, delayMs: 0, jitterMs: 0 } as const;

/** Partitions and bad links, as rules that every edge applies. */
export class NetworkFaults {
  readonly #scene: Scene;
  #rules: readonly NetworkRule[] = [];
  #imposed = 0;

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  partition(action: Action<"partition">, cause: Cause): void {
    const { target, from, oneWay } = action;
    const targets = this.#patterns(target, cause);
    const everyone = targets === EVERYONE ? EVERYONE : "others";
    const peers = from ? this.#patterns(from, cause) : everyone;
    this.#impose(action, { targets, peers, oneWay, ...TOTAL_LOSS });
  }

  disturb(action: Action<"network">, cause: Cause): void {
    const { target, call, only, times, drop, duplicate, delayMs, jitterMs } = action;
    const targets = target ? this.#patterns(target, cause) : EVERYONE;
    this.#impose(action, { targets, peers: EVERYONE, call, only, times, drop, duplicate, delayMs, jitterMs });
  }

  /** Every link goes through NATS. */
  #patterns(targets: Target[], cause: Cause): string[] {
    if (targets.includes(NATS)) return EVERYONE;
    return targets.flatMap((target) => this.#scene.roster.patterns(target, cause));
  }

  #impose(action: Action<"partition" | "network">, terms: Omit<NetworkRule, "id">): void {
    const rule = { id: ++this.#imposed, ...terms };
    const { announce, later } = this.#scene;
    const target = action.target ?? [];
    announce(action.do, target, [...rule.targets]);
    this.#enforce([...this.#rules, rule]);
    later(action.forMs, () => {
      announce("heal", target, [...rule.targets]);
      this.#enforce(this.#rules.filter((each) => each !== rule));
    });
  }

  #enforce(rules: readonly NetworkRule[]): void {
    this.#rules = rules;
    this.#scene.stage.setNetwork(rules);
  }
}
