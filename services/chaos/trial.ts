import type { Event } from "../../shared/protocol/events.ts";
import { InputError } from "../../shared/scenario/input-error.ts";
import type { Scenario } from "../../shared/scenario/model.ts";
import type { FindingRule, Summary } from "../checker/summary.ts";
import { simulateScenario } from "../cluster/simulate.ts";
import type { Failure } from "./failure.ts";
import { FinalState } from "./final-state.ts";
import { livenessFailures } from "./liveness.ts";
import { withBuiltInAms } from "./plan.ts";
import { type Race, RaceSpotter } from "./races.ts";

/** Runs a scenario on either runtime. */
export type Play = (scenario: Scenario, controls: { onEvent(event: Event): void }) => Promise<Summary>;

export interface Trial {
  /** The gravest first. */
  failures: Failure[];
  findings: string[];
  races: Race[];
  /** Why a live run could not tell. */
  doubt: string | undefined;
}

/** What a policy, and not the protocol, may be to blame for. */
const STALLS = new Set(["app-stuck", "app-blocked", "no-progress"]);

/** What befalls an app that can never run, with faults or without. */
const REFUSALS = new Set(["app-failed", "app-gave-up"]);

/** Plays a scenario once and judges it. `failOn` names the findings that count as failures. */
export async function runTrial(
  scenario: Scenario,
  failOn: readonly string[],
  play: Play = simulateScenario,
): Promise<Trial> {
  const spotter = new RaceSpotter();
  const state = new FinalState();
  let nowMs = 0;
  const onEvent = (event: Event) => {
    nowMs = event.t;
    spotter.observe(event);
    state.observe(event);
  };
  let summary: Summary;
  try {
    summary = await play(scenario, { onEvent });
  } catch (error) {
    if (error instanceof InputError) throw error;
    const message = error instanceof Error ? error.message : String(error);
    return {
      failures: [{ rule: "exception", t: nowMs, message }],
      findings: [],
      races: [],
      doubt: undefined,
    };
  }
  const doubt = summary.verdict === "unknown" ? (summary.missing[0] ?? "the run lagged") : undefined;
  const findings: Failure[] = summary.findings.map((each) => ({
    ...each,
    expect: { counts: { [each.rule]: 0 } },
  }));
  const failures: Failure[] = [...summary.violations];
  const unmet = doubt ? [] : livenessFailures({ scenario, summary, state });
  let control: Promise<Failure[]> | undefined;
  const calm = () => {
    control ??= withoutFaults(scenario);
    return control;
  };
  for (const failure of unmet) {
    const finding = await policyFinding(failure, scenario, calm);
    if (finding) findings.push({ ...failure, rule: finding });
    else if (!(await couldNeverRun(failure, calm))) failures.push(failure);
  }
  failures.push(...findings.filter(({ rule }) => failOn.includes(rule)));
  return {
    failures,
    findings: [...new Set(findings.map(({ rule }) => rule))],
    races: [...spotter.met],
    doubt,
  };
}

type Calm = () => Promise<Failure[]>;

/** `planned` promises never to loop or stall. Another policy may, unless only a fault makes it stall. */
async function policyFinding(
  { rule }: Failure,
  { policy }: Scenario,
  calm: Calm,
): Promise<FindingRule | undefined> {
  if (policy === "planned") return undefined;
  if (rule === "endless-preemption") return "loop";
  if (rule === "app-blocked") return "stall";
  return STALLS.has(rule) && (await calm()).some((each) => STALLS.has(each.rule)) ? "stall" : undefined;
}

async function couldNeverRun({ rule, app }: Failure, calm: Calm): Promise<boolean> {
  return REFUSALS.has(rule) && (await calm()).some((each) => REFUSALS.has(each.rule) && each.app === app);
}

async function withoutFaults(scenario: Scenario): Promise<Failure[]> {
  const calm = { ...withBuiltInAms(scenario), faults: [] };
  const state = new FinalState();
  const summary = await simulateScenario(calm, { onEvent: (event) => state.observe(event) });
  return livenessFailures({ scenario: calm, summary, state });
}
