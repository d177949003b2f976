/** The AMs that NMs and the client have had launched: whose each one is, and who must hear of its exit. */
import type { Address } from "../../../shared/protocol/ids.ts";
import { EXIT_KILLED } from "../../../shared/runtime/launchers/custody.ts";

interface Launched {
  readonly id: string;
  readonly owner: Address;
  readonly attempt: Address;
  /** Set if it ended while its owner was down. */
  code?: number;
}

/** Returns false if the owner is down. */
type Tell = (owner: Address, id: string, code: number) => boolean;

export class Launches {
  readonly #tell: Tell;
  readonly #byId = new Map<string, Launched>();
  readonly #byAttempt = new Map<Address, Launched>();
  /** What is in `#byId`, by owner. */
  readonly #byOwner = new Map<Address, Set<Launched>>();
  /** The last life of each NM that died with its machine. */
  readonly #lostLives = new Map<Address, number>();

  constructor(tell: Tell) {
    this.#tell = tell;
  }

  /** Whether to go ahead. A request can reach us after its machine has died. */
  add(launched: Launched, life: number): boolean {
    if (life <= (this.#lostLives.get(launched.owner) ?? 0)) return false;
    if (this.#byAttempt.has(launched.attempt)) {
      this.#tell(launched.owner, launched.id, EXIT_KILLED);
      return false;
    }
    this.#byId.set(launched.id, launched);
    this.#byAttempt.set(launched.attempt, launched);
    this.#byOwner.set(
      launched.owner,
      (this.#byOwner.get(launched.owner) ?? new Set<Launched>()).add(launched),
    );
    return true;
  }

  attemptOf(id: string): Address | undefined {
    return this.#byId.get(id)?.attempt;
  }

  runningOn(owner: Address): Address[] {
    return [...(this.#byOwner.get(owner) ?? [])].flatMap(({ attempt, code }) =>
      code === undefined ? attempt : [],
    );
  }

  attach(owner: Address, id: string): void {
    const launched = this.#byId.get(id);
    if (launched && launched.code === undefined) return;
    if (this.#tell(owner, id, launched?.code ?? EXIT_KILLED) && launched) this.#forget(launched);
  }

  ended(attempt: Address, code: number): void {
    const launched = this.#byAttempt.get(attempt);
    if (!launched) return;
    this.#byAttempt.delete(attempt);
    launched.code = code;
    if (this.#tell(launched.owner, launched.id, code)) this.#forget(launched);
  }

  /** Forgets all that the machine launched. Nobody is left to hear of it. */
  machineDied(owner: Address, life: number): void {
    this.#lostLives.set(owner, life);
    for (const attempt of this.runningOn(owner)) this.#byAttempt.delete(attempt);
    for (const launched of this.#byOwner.get(owner) ?? []) this.#forget(launched);
  }

  #forget(launched: Launched): void {
    this.#byId.delete(launched.id);
    this.#byOwner.get(launched.owner)?.delete(launched);
  }
}
