import type { Command } from "commander";
import * as am from "./commands/am.ts";
import * as chaos from "./commands/chaos.ts";
import * as check from "./commands/check.ts";
import * as compare from "./commands/compare.ts";
import * as config from "./commands/config.ts";
import * as conform from "./commands/conform.ts";
import * as explain from "./commands/explain.ts";
import * as fault from "./commands/fault.ts";
import * as nm from "./commands/nm.ts";
import * as report from "./commands/report.ts";
import * as rm from "./commands/rm.ts";
import * as run from "./commands/run.ts";
import * as scenarios from "./commands/scenarios.ts";
import * as sim from "./commands/sim.ts";
import * as status from "./commands/status.ts";
import * as submit from "./commands/submit.ts";
import * as up from "./commands/up.ts";

/** Each command's module, under its heading in the help. */
export const COMMANDS: Record<string, { register(program: Command): void }[]> = {
  "Run a scenario:": [sim, run, compare, scenarios],
  "Understand a run or a configuration:": [explain, report, check, config],
  "Test an AM or a policy:": [conform, chaos],
  "Keep a cluster up:": [up, submit, fault, status],
  "Join a cluster in one role:": [rm, nm, am],
};
