/** How the actors of one host launch things. Commands run beside them; AMs go where the runner says. */
import type { Address } from "../../../shared/protocol/ids.ts";
import type { Exited, Launch, Launcher } from "../../../shared/runtime/actor.ts";
import type { Report } from "./control.ts";

/** An outside AM counts too: the runner takes its command from the scenario, whatever the message says. */
const isScenarioAm = ({ am, work }: Launch) => work.kind === "am" || (am && "USURP_JOB" in work.environment);

/** The commands of one NM, which can outlive it. */
interface Machine {
  readonly launcher: Launcher;
  /** Those whose exit no living NM has heard. */
  readonly ids: Set<string>;
}

export class WorkerLauncher {
  readonly #report: (report: Report) => void;
  readonly #commands: (nm: Address) => Launcher;
  readonly #machines = new Map<Address, Machine>();
  readonly #ams = new Map<string, Exited>();

  constructor(report: (report: Report) => void, commands: (nm: Address) => Launcher) {
    this.#report = report;
    this.#commands = commands;
  }

  of(owner: Address, life: number, isAlive: () => boolean): Launcher {
    const machineWith = (id: string) => {
      const machine = this.#machines.get(owner);
      return machine?.ids.has(id) ? machine : undefined;
    };
    const heard =
      (machine: Machine, id: string, exited: Exited): Exited =>
      (...exit) => {
        if (isAlive()) machine.ids.delete(id);
        exited(...exit);
      };
    return {
      launch: (launch, exited) => {
        if (isScenarioAm(launch)) {
          this.#ams.set(launch.id, exited);
          return this.#report({ is: "launch", owner, life, launch });
        }
        const machine = this.#machines.get(owner) ?? { launcher: this.#commands(owner), ids: new Set() };
        this.#machines.set(owner, machine);
        machine.ids.add(launch.id);
        machine.launcher.launch(launch, heard(machine, launch.id, exited));
      },
      attach: (id, exited) => {
        const machine = machineWith(id);
        if (machine) return machine.launcher.attach(id, heard(machine, id, exited));
        this.#ams.set(id, exited);
        this.#report({ is: "attach", owner, id });
      },
      kill: (id) => {
        const machine = machineWith(id);
        if (machine) machine.launcher.kill(id);
        else this.#report({ is: "kill", id });
      },
    };
  }

  amExited(id: string, code: number): void {
    const exited = this.#ams.get(id);
    this.#ams.delete(id);
    exited?.(code);
  }

  machineDied(owner: Address): void {
    const machine = this.#machines.get(owner);
    this.#machines.delete(owner);
    for (const id of machine?.ids ?? []) machine?.launcher.kill(id);
  }
}
