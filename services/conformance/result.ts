/** What `usurp conform --json` prints. */
import type { Judge } from "./judge/judge.ts";
import { type Seen, SITUATIONS } from "./judge/wire.ts";
import { type Level, type RuleNumber, ruleOf } from "./rules.ts";
import { emptyTally, type Score, scoreOf } from "./score.ts";

export type CaseVerdict = "pass" | "warn" | "fail" | "skipped";

export type WireMessage = Pick<Seen, "t" | "kind" | "from" | "to" | "call" | "n" | "fate" | "body" | "error">;

export interface Breach {
  rule: RuleNumber;
  name: string;
  level: Level;
  /** The rule's own words. */
  text: string;
  /** What the AM did. */
  message: string;
  fix: string;
  /** The messages that show it, in order. */
  messages: WireMessage[];
}

/** All that the suite needs to know of a case. */
export interface CaseHeading {
  readonly id: string;
  readonly about: string;
  readonly rules: readonly RuleNumber[];
  readonly uses?: readonly string[];
}

export interface CaseResult {
  id: string;
  about: string;
  verdict: CaseVerdict;
  /** The rules that were broken. */
  rules: RuleNumber[];
  /** The rules that the case puts to the test. */
  tests: readonly RuleNumber[];
  breaches: Breach[];
  /** Why it was skipped. */
  reason?: string;
  /** Whether the file of known failures lists it. */
  known?: boolean;
  /** Whether the AM sent anything at all. */
  spoke: boolean;
  score: Score;
  /** The end of what the AM printed, unless it passed. */
  output: string;
  wallMs: number;
}

export interface ConformResult {
  format: 1;
  /** `unknown` if nothing was judged, or the run was interrupted. */
  verdict: "pass" | "fail" | "unknown";
  command: readonly string[];
  counts: Record<CaseVerdict, number>;
  /** Known failures that did not fail. They fail the run, so that the file stays true. */
  fixed: string[];
  score: Score;
  cases: CaseResult[];
  wallMs: number;
}

export function skippedCase({ id, about, rules }: CaseHeading, reason: string | undefined): CaseResult {
  const score = scoreOf([emptyTally()]);
  return {
    id,
    about,
    verdict: "skipped",
    rules: [],
    tests: rules,
    breaches: [],
    reason,
    spoke: false,
    score,
    output: "",
    wallMs: 0,
  };
}

function whyUnproven({ over, missing: [missing], provoked }: Judge): string | undefined {
  if (!over) return "it was interrupted";
  if (missing) return `it never came about that ${SITUATIONS[missing]}`;
  return provoked ? undefined : "the AM never reached the point at which the next fault was to strike";
}

export function judgedCase(heading: CaseHeading, judge: Judge, output: string, wallMs: number): CaseResult {
  const breaches = judge.breaches.map(({ rule, level, message, evidence }): Breach => {
    const { name, fix, [level]: text = "" } = ruleOf(rule);
    const seen = [...new Set(evidence)].flatMap((each) => each ?? []).sort((a, b) => a.t - b.t);
    const messages = seen.map(({ t, kind, from, to, call, n, fate, body, error }) => ({
      t,
      kind,
      from,
      to,
      call,
      n,
      fate,
      body,
      error,
    }));
    return { rule, name, level, text, message, fix, messages };
  });
  const unproven = whyUnproven(judge);
  const broken = breaches.some(({ level }) => level === "must") ? "fail" : "warn";
  const verdict = breaches.length > 0 ? broken : unproven ? "skipped" : "pass";
  return {
    ...skippedCase(heading, verdict === "skipped" ? unproven : undefined),
    verdict,
    rules: [...new Set(breaches.map(({ rule }) => rule))],
    breaches,
    spoke: judge.spoke,
    score: scoreOf([judge.tally]),
    output: verdict === "pass" ? "" : output,
    wallMs: Math.round(wallMs),
  };
}
