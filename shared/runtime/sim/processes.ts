import type { Address } from "../../protocol/ids.ts";
import type { Job } from "../../protocol/work.ts";
import type { Launcher } from "../actor.ts";

/** What a shell reports for SIGKILL, and for a command that it cannot find. */
export const KILLED_CODE = 137;
const NOT_FOUND_CODE = 127;

interface Process {
  readonly id: string;
  readonly machine: Address;
  exited: (code: number) => void;
}

export interface AmRunner {
  start(attempt: Address, job: Job): void;
  kill(attempt: Address): void;
}

/** The AMs that actors have launched. Only the built-in one can run in virtual time. */
export class Processes {
  readonly #ams: AmRunner;
  readonly #byAttempt = new Map<Address, Process>();
  readonly #attemptsByMachine = new Map<Address, Set<Address>>();
  readonly #attemptsById = new Map<string, Address>();
  readonly #exitCodes = new Map<string, number>();

  constructor(ams: AmRunner) {
    this.#ams = ams;
  }

  launcherOn(machine: Address): Launcher {
    return {
      launch: ({ id, attempt, work }, exited) => {
        if (work.kind === "command") return exited(NOT_FOUND_CODE);
        this.#ams.kill(attempt);
        this.#byAttempt.set(attempt, { id, machine, exited });
        this.#attemptsByMachine.set(
          machine,
          (this.#attemptsByMachine.get(machine) ?? new Set<Address>()).add(attempt),
        );
        this.#attemptsById.set(id, attempt);
        this.#ams.start(attempt, work.job);
      },
      attach: (id, exited) => {
        const process = this.#byAttempt.get(this.#attemptsById.get(id) ?? "");
        if (process) process.exited = exited;
        else exited(this.#exitCodes.get(id) ?? KILLED_CODE);
      },
      kill: (id) => {
        const attempt = this.#attemptsById.get(id);
        if (attempt) this.#ams.kill(attempt);
      },
    };
  }

  attemptsOn(machine: Address): Address[] {
    return [...(this.#attemptsByMachine.get(machine) ?? [])];
  }

  /** Returns what tells the launcher of it, if the actor was launched at all. */
  ended(attempt: Address, code: number): (() => void) | undefined {
    const process = this.#byAttempt.get(attempt);
    if (!process) return undefined;
    this.#byAttempt.delete(attempt);
    this.#attemptsByMachine.get(process.machine)?.delete(attempt);
    this.#attemptsById.delete(process.id);
    this.#exitCodes.set(process.id, code);
    return () => process.exited(code);
  }
}
