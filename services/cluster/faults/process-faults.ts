import { type Address, roleOf } from "../../../shared/protocol/ids.ts";
import type { Target } from "../../../shared/scenario/model.ts";
import type { Action, Cause, Scene } from "./scene.ts";

/** Kills, restarts and pauses. */
export class ProcessFaults {
  readonly #scene: Scene;
  /** The pauses that hold each actor. It resumes when the last is over. */
  readonly #pauses = new Map<Address, Set<symbol>>();
  /** Those whose machine is dead. */
  readonly #dead = new Set<Address>();

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  kill({ target, daemonOnly, restartAfterMs }: Action<"kill">, cause: Cause): void {
    const { stage, announce, later } = this.#scene;
    for (const address of this.#running(target, cause)) {
      const casualties = [address, ...stage.diesWith(address, daemonOnly)];
      announce("kill", target, casualties, stage.pidOf(address));
      stage.kill(address, daemonOnly);
      for (const casualty of casualties) this.#pauses.delete(casualty);
      // An AM comes back as its app's next attempt.
      if (roleOf(address) === "am") continue;
      this.#dead.add(address);
      later(restartAfterMs ?? Infinity, () => {
        this.#dead.delete(address);
        this.revive(address, target, daemonOnly);
      });
    }
  }

  /** Starts an actor again, unless it is up or a kill is keeping it down. */
  revive(address: Address, target: Target, kept: boolean): void {
    const { stage, announce } = this.#scene;
    if (stage.isUp(address) || this.#dead.has(address)) return;
    announce("restart", target, [address]);
    stage.restart(address, kept);
  }

  pause({ target, forMs }: Action<"pause">, cause: Cause): void {
    const { stage, announce, later } = this.#scene;
    for (const address of this.#running(target, cause)) {
      const pause = Symbol();
      announce("pause", target, [address], stage.pidOf(address));
      stage.pause(address);
      this.#pauses.set(address, (this.#pauses.get(address) ?? new Set<symbol>()).add(pause));
      later(forMs, () => {
        const pauses = this.#pauses.get(address);
        if (!pauses?.delete(pause) || pauses.size > 0 || !stage.isUp(address)) return;
        announce("resume", target, [address], stage.pidOf(address));
        stage.resume(address);
      });
    }
  }

  #running(target: Target, cause: Cause): Address[] {
    const { roster, stage } = this.#scene;
    return roster.addresses(target, cause).filter((address) => stage.isUp(address));
  }
}
