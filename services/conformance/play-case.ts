import type { Event } from "../../shared/protocol/events.ts";
import { isBlameless } from "../../shared/protocol/exit-status.ts";
import { attemptId, parseContainerId } from "../../shared/protocol/ids.ts";
import type { Scenario } from "../../shared/scenario/model.ts";
import type { Case } from "./cases/case.ts";
import { Judge } from "./judge/judge.ts";
import { type CaseResult, judgedCase } from "./result.ts";

const OUTPUT_KEPT = 4000;
const ENDS_OF_FAULTS = new Set(["heal", "restart", "resume"]);

export interface Hooks {
  onEvent(event: Event): void;
  onOutput(attempt: string, text: string): void;
  /** For an AM whose process no NM watches. */
  onExit(attempt: string, code: number): void;
  /** Tells the judge the time when nothing else does. */
  onTick(nowMs: number): void;
  readonly signal: AbortSignal;
}

/** Plays a scenario until the signal, on some runtime. */
export type Player = (scenario: Scenario, hooks: Hooks) => Promise<unknown>;

export interface PlayOptions {
  readonly player: Player;
  readonly expiryMs: number;
  readonly signal?: AbortSignal | undefined;
}

/** The wire cannot show that a process has ended, so the judge is told. */
function reportExits(event: Event, judge: Judge, amContainers: Set<string>): void {
  if (event.type === "container" && event.am) amContainers.add(event.container);
  else if (event.type === "fault" && event.do === "kill") {
    for (const address of event.actors) judge.exited(address, 0, true);
  } else if (event.type === "process" && event.state === "exited" && amContainers.has(event.container)) {
    const code = event.exit ?? 0;
    const attempt = attemptId(event.app, parseContainerId(event.container)?.attempt ?? 1);
    judge.exited(attempt, code, isBlameless(code));
  }
}

export async function playCase(each: Case, scenario: Scenario, options: PlayOptions): Promise<CaseResult> {
  const startedMs = performance.now();
  const racks = new Map(scenario.nodes.map(({ name, rack }) => [name, rack]));
  const tasks = scenario.apps[0]?.tasks;
  const setting = { tasks: tasks?.length ? tasks : undefined, racks, expiryMs: options.expiryMs };
  const judge = new Judge(setting, each.needs, scenario.faults.length);
  const over = new AbortController();
  const amContainers = new Set<string>();
  let output = "";
  await options.player(scenario, {
    signal: options.signal ? AbortSignal.any([options.signal, over.signal]) : over.signal,
    onOutput(_, text) {
      output = (output + text).slice(-OUTPUT_KEPT);
    },
    onEvent(event) {
      if (options.signal?.aborted) return;
      if (event.type === "fault" && !ENDS_OF_FAULTS.has(event.do)) judge.faultFired();
      judge.observe(event);
      reportExits(event, judge, amContainers);
      if (judge.over) over.abort();
    },
    onExit: (attempt, code) => judge.exited(attempt, code, false),
    onTick(nowMs) {
      judge.tick(nowMs);
      if (judge.over) over.abort();
    },
  });
  return judgedCase(each, judge, output, performance.now() - startedMs);
}
