import type { Situation } from "../judge/wire.ts";
import type { RuleNumber } from "../rules.ts";

/** What an AM may declare that it lacks. The cases that use it are then skipped. */
export const FEATURES = {
  preemption: "reads notices",
  checkpoint: "saves a task before it gives the container up",
  locality: "asks for hosts and racks",
  failover: "registers again with a new RM",
  restart: "runs as a second attempt, and takes over containers",
} as const;

export type Feature = keyof typeof FEATURES;

/** A piece of a scenario, spelt as in YAML. */
export type Yaml = Readonly<Record<string, unknown>>;

/** Faults that fire together: at the start, or on the first match of `when` after the step before. */
export interface Step {
  readonly when?: Yaml;
  readonly faults: readonly Yaml[];
}

export interface Case {
  /** Stable: scripts and files of known failures name it. */
  readonly id: string;
  readonly about: string;
  /** The rules that it puts to the test. Every other rule is judged as well. */
  readonly rules: readonly RuleNumber[];
  /** Unless all of these arise, and every step fires, the case is skipped. */
  readonly needs: readonly Situation[];
  readonly uses?: readonly Feature[];
  readonly steps?: readonly Step[];
  /** Each of these is laid over the standard scenario's. */
  readonly tasks?: readonly Yaml[];
  readonly app?: Yaml;
  readonly cluster?: Yaml;
  readonly scenario?: Yaml;
  /** Apps that compete with the candidate, run by the built-in AM. */
  readonly rivals?: readonly Yaml[];
}
