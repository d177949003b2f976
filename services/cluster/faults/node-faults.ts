import { type Address, RM } from "../../../shared/protocol/ids.ts";
import type { Target } from "../../../shared/scenario/model.ts";
import type { ProcessFaults } from "./process-faults.ts";
import type { Action, Cause, Scene } from "./scene.ts";

/** JSON and YARN's calls have no infinity: they leave a timeout out. */
const finite = (ms: number) => (Number.isFinite(ms) ? ms : undefined);

/** What befalls a node that stays up. Each is a call to its NM or to the RM. */
export class NodeFaults {
  readonly #scene: Scene;
  readonly #processes: ProcessFaults;
  /** How many faults of one kind each NM is under. */
  readonly #spells = new Map<string, number>();

  constructor(scene: Scene, processes: ProcessFaults) {
    this.#scene = scene;
    this.#processes = processes;
  }

  unhealthy(action: Action<"unhealthy">, cause: Cause): void {
    this.#spell(action, cause, (nm, on) =>
      this.#scene.caller.set(`health ${nm}`, nm, "setNodeHealth", { healthy: !on }),
    );
  }

  impairCheckpoints(action: Action<"checkpoint">, cause: Cause): void {
    this.#spell(action, cause, (nm, on) => {
      const impairment = { extraMs: on ? action.slowMs : 0, fail: on && action.fail };
      this.#scene.caller.set(`checkpoints ${nm}`, nm, "impairCheckpoints", impairment);
    });
  }

  resize(action: Action<"resize">, cause: Cause): void {
    const { memory, vcores, timeoutMs } = action;
    const sides = [memory, vcores].map((side) => side !== undefined);
    const overcommitTimeoutMs = finite(timeoutMs);
    for (const nodeId of this.#announced(action, cause)) {
      this.#scene.caller.set(`size ${nodeId} ${sides}`, RM, "updateNodeResource", {
        nodeId,
        memory,
        vcores,
        overcommitTimeoutMs,
      });
    }
    this.#scene.later(timeoutMs);
  }

  decommission(action: Action<"decommission">, cause: Cause): void {
    for (const nodeId of this.#announced(action, cause)) {
      this.#scene.caller.set(`service ${nodeId}`, RM, "decommissionNode", {
        nodeId,
        timeoutMs: finite(action.timeoutMs),
      });
    }
    this.#scene.later(action.timeoutMs);
  }

  /** An NM shuts down once it is decommissioned, so it is started again, as an operator would. */
  recommission(action: Action<"recommission">, cause: Cause): void {
    const { caller, roster } = this.#scene;
    for (const nodeId of this.#announced(action, cause)) {
      const target = `nm:${nodeId}`;
      caller.set(`service ${nodeId}`, RM, "recommissionNode", { nodeId }, () => {
        for (const nm of roster.addresses(target, undefined)) this.#processes.revive(nm, target, false);
      });
    }
  }

  add({ nodes }: Action<"add">): void {
    const { roster, stage, announce } = this.#scene;
    for (const node of nodes.filter(({ name }) => !roster.hasNode(name))) {
      const address = roster.addNode(node.name);
      announce("add", `nm:${node.name}`, [address]);
      stage.addNode(address, node);
    }
  }

  #announced(action: { do: string; target: Target }, cause: Cause): string[] {
    const { roster, announce } = this.#scene;
    announce(action.do, action.target, roster.addresses(action.target, cause));
    return roster.nodes(action.target, cause);
  }

  /** Spells of one kind can overlap. The NM recovers when the last is over. */
  #spell(
    action: Action<"unhealthy" | "checkpoint">,
    cause: Cause,
    set: (nm: Address, on: boolean) => void,
  ): void {
    const { roster, stage, announce, later } = this.#scene;
    const count = (nm: Address, change: number) => {
      const key = `${action.do} ${nm}`;
      const spells = (this.#spells.get(key) ?? 0) + change;
      this.#spells.set(key, spells);
      return spells;
    };
    const nms = roster.addresses(action.target, cause).filter((nm) => stage.isUp(nm));
    announce(action.do, action.target, nms);
    for (const nm of nms) {
      count(nm, 1);
      set(nm, true);
    }
    later(action.forMs, () => {
      announce("heal", action.target, nms);
      for (const nm of nms) if (count(nm, -1) === 0) set(nm, false);
    });
  }
}
