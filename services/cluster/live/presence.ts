import type { Address } from "../../../shared/protocol/ids.ts";
import type { HostHandle } from "./host-handle.ts";
import type { Hosts } from "./hosts.ts";

/** Something that runs, as a fault can reach it. */
export interface Presence {
  /** The host that it is in, if it is one of our actors. */
  readonly host?: HostHandle;
  /** The real process, if it is alone there. */
  readonly pid: number | undefined;
  /** Resolves once it can do nothing more. `machine` takes the commands that it launched too. */
  kill(machine: boolean): Promise<unknown>;
  pause(): void;
  resume(): void;
  /** It has ended by itself. */
  ended?(): void;
}

/** An actor with a process of its own, which real signals hit. */
export function alone(host: HostHandle, hosts: Hosts): Presence {
  return {
    host,
    pid: host.child?.process.pid,
    kill: () => hosts.kill(host),
    pause: () => host.pause(),
    resume: () => host.resume(),
    ended: () => void host.settled().then(() => hosts.kill(host)),
  };
}

/** An actor that shares its host, or whose host is not our child. */
export function lodger(host: HostHandle, address: Address): Presence {
  return {
    host,
    pid: undefined,
    kill(machine) {
      host.order({ do: "drop", address, machine });
      return host.settled();
    },
    pause: () => host.order({ do: "pause", address }),
    resume: () => host.order({ do: "resume", address }),
  };
}
