import { ASK_CASES } from "./asks.ts";
import type { Case } from "./case.ts";
import { CONTAINER_CASES } from "./containers.ts";
import { PREEMPTION_CASES } from "./preemption.ts";
import { RECOVERY_CASES } from "./recovery.ts";
import { SESSION_CASES } from "./session.ts";

/** The simplest comes first. */
export const CASES: readonly Case[] = [
  ...SESSION_CASES,
  ...ASK_CASES,
  ...CONTAINER_CASES,
  ...RECOVERY_CASES,
  ...PREEMPTION_CASES,
];
