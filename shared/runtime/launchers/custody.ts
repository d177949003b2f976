/** Child processes and scratch files that cannot outlive this process, however it ends. */
import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";

/**
 * Each line of its input lists the process groups that are running. The input ends when we close it or die,
 * even by SIGKILL. A child could not see to this itself: it may be stopped, or not be ours.
 */
const REAPER = 'while read -r line; do groups=$line; done; kill -s KILL -- $groups; rm -rf -- "$0"';

/** What a shell gives for a command that it cannot start. */
export const EXIT_NOT_STARTED = 127;
export const EXIT_KILLED = 128 + constants.signals.SIGKILL;

export interface Child {
  readonly process: ChildProcess;
  /** The exit status as a shell would give it. Never rejects. */
  readonly exited: Promise<number>;
  /** Reaches the child's own children too. Does nothing once it has exited. */
  signal(signal: NodeJS.Signals): void;
}

function exitOf(child: ChildProcess): Promise<number> {
  return new Promise((resolve) => {
    child.on("error", () => child.pid === undefined && resolve(EXIT_NOT_STARTED));
    child.on("exit", (code, signal) => resolve(code ?? 128 + (signal ? constants.signals[signal] : 0)));
  });
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch {
    // The whole group has already gone.
  }
}

export class Custody {
  /** Readable by this user alone. */
  readonly folder = mkdtempSync(join(tmpdir(), "usurp-"));
  readonly #running = new Map<number, Child>();
  readonly #reaper = spawn("/bin/sh", ["-c", REAPER, this.folder], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  readonly #reaped = exitOf(this.#reaper);
  #closed = false;

  constructor() {
    // Should someone end the reaper, `close` still ends the children.
    this.#reaper.stdin.on("error", () => {});
  }

  /** Starts a process group, which ends with its leader. */
  spawn(command: string, args: readonly string[], options: SpawnOptions): Child {
    if (this.#closed) throw new Error(`${command} was started after its run had ended`);
    const process = spawn(command, args, { ...options, detached: true });
    const { pid = 0 } = process;
    const child: Child = {
      process,
      signal: (signal) => this.#running.get(pid) === child && signalGroup(pid, signal),
      exited: exitOf(process).then((status) => {
        child.signal("SIGKILL");
        if (this.#running.delete(pid)) this.#tellReaper();
        return status;
      }),
    };
    if (pid) {
      this.#running.set(pid, child);
      this.#tellReaper();
    }
    return child;
  }

  async close(): Promise<void> {
    this.#closed = true;
    const children = [...this.#running.values()];
    for (const child of children) child.signal("SIGKILL");
    await Promise.all(children.map((child) => child.exited));
    this.#reaper.stdin.end();
    await this.#reaped;
  }

  #tellReaper(): void {
    this.#reaper.stdin.write(`${[...this.#running.keys()].map((pid) => -pid).join(" ")}\n`);
  }
}
