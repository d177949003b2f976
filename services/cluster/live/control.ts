/** What the runner and its hosts tell each other. Faults never touch any of it. */
import type { Event } from "../../../shared/protocol/events.ts";
import type { Address } from "../../../shared/protocol/ids.ts";
import type { Job } from "../../../shared/protocol/work.ts";
import type { Launch } from "../../../shared/runtime/actor.ts";
import type { NetworkRule } from "../../../shared/runtime/edge/network.ts";
import type { ArmedTrigger, Match } from "../../../shared/runtime/edge/triggers.ts";
import type { NatsAccess } from "../../../shared/runtime/nats/connect.ts";
import type { nodeManagerOptions, settingsOf } from "../cast.ts";

/** The same for every host of a cluster. */
export interface Setup {
  readonly cluster: string;
  readonly seed: number;
  readonly speed: number;
  readonly untilMs: number;
  readonly recordMessages: boolean;
  /** Into how many lanes the NMs are split, and the AMs. Each can have a host of its own. */
  readonly lanes: number;
}

/** The first message to a child process. Lists of orders follow. */
export interface Briefing {
  readonly id: string;
  readonly setup: Setup;
  readonly access: NatsAccess;
  /** Without one, the spool is a stream. */
  readonly spoolFile: string | undefined;
  readonly logFolder: string | undefined;
  readonly logLevel: string;
  /** Where commands run. Without one, none does. */
  readonly execFolder: string | undefined;
}

export type NmOptions = ReturnType<typeof nodeManagerOptions>;

export type Role =
  | {
      readonly role: "rm";
      readonly settings: ReturnType<typeof settingsOf>;
      readonly clusterTimestamp: number;
    }
  | { readonly role: "nm"; readonly options: NmOptions }
  | { readonly role: "am"; readonly job: Job };

/** One life of an actor, as plain data. */
export type Part = Role & { readonly address: Address; readonly life: number };

export type Order =
  /** Names a warm host after what it is about to run. */
  | { readonly do: "name"; readonly name: string }
  | { readonly do: "clock"; readonly zeroUnixMs: number }
  | { readonly do: "start"; readonly part: Part }
  /** `machine` ends the commands that the actor launched too. */
  | { readonly do: "drop"; readonly address: Address; readonly machine: boolean }
  | { readonly do: "pause" | "resume"; readonly address: Address }
  | { readonly do: "network"; readonly rules: readonly NetworkRule[] }
  | { readonly do: "triggers"; readonly armed: readonly ArmedTrigger[] }
  | { readonly do: "proceed"; readonly hold: number }
  /** A launched process has ended. */
  | { readonly do: "exited"; readonly id: string; readonly code: number }
  /** Asks only for a turn. */
  | { readonly do: "answer" }
  | { readonly do: "stop" };

export type Report =
  /** A process that had joined is going, and this is its last turn. */
  | { readonly is: "leaving" }
  | { readonly is: "matched"; readonly hold: number; readonly matches: readonly Match[] }
  | { readonly is: "launch"; readonly owner: Address; readonly life: number; readonly launch: Launch }
  | { readonly is: "attach"; readonly owner: Address; readonly id: string }
  | { readonly is: "kill"; readonly id: string }
  /** An actor ended its own life. */
  | { readonly is: "ended"; readonly address: Address; readonly life: number; readonly code: number };

/** What a host appends to the spool before it releases a turn's messages. */
export interface Turn {
  readonly host: string;
  /** No later event of this host is stamped earlier. */
  readonly t: number;
  readonly lagMs: number;
  /** How many orders it has carried out. */
  readonly obeyed: number;
  readonly events: Event[];
  readonly reports: Report[];
}
