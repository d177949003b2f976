/** Each app's figures, and the replay beside what its trace recorded. */
import { formatCountOf, formatDuration, formatMemory } from "../../../shared/format/units.ts";
import type { AppSpec } from "../../../shared/scenario/model.ts";
import type { AppAccount } from "../books/accounts.ts";
import { noPreemption } from "../books/amounts.ts";
import { hasSucceeded } from "../books/apps.ts";
import { type Books, tasksOf } from "../books/books.ts";
import { becauseOf, describeDelay } from "../explain/reasons.ts";
import type { Beside, JobFigures, PreemptionFigures, Replay } from "../summary.ts";

/** A repeated name gets #2, #3, and so on. The scenario's own names are never given to another app. */
export function appsByName({ apps, scenario }: Books): Map<string, AppAccount> {
  const reserved = new Set(scenario.apps.map(({ name }) => name));
  const named = new Map<string, AppAccount>();
  const repeats = new Map<string, number>();
  for (const app of apps.values()) {
    const stem = app.name || app.id;
    let name = stem;
    while (!app.spec && (named.has(name) || reserved.has(name))) {
      repeats.set(stem, (repeats.get(stem) ?? 1) + 1);
      name = `${stem}#${repeats.get(stem)}`;
    }
    named.set(name, app);
  }
  return named;
}

export const rounded = (value: number) => Math.round(value * 1000) / 1000;

export function preemptionFigures(figures: PreemptionFigures, moreUseless = 0): PreemptionFigures {
  return {
    ...figures,
    useless: figures.useless + moreUseless,
    lostGbSeconds: rounded(figures.lostGbSeconds),
    savedGbSeconds: rounded(figures.savedGbSeconds),
    overheadGbSeconds: rounded(figures.overheadGbSeconds),
  };
}

export function jobFigures(books: Books, app: AppAccount, moreUseless?: number): JobFigures {
  const { user, state, finalStatus, usedMb, pendingMb, submittedMs, startedMs, endedMs, attempts } = app;
  return {
    app: app.id,
    queue: app.queueName,
    user,
    state,
    finalStatus,
    usedMb,
    pendingMb,
    submittedMs,
    startedMs,
    endedMs,
    attempts,
    tasks: { ...app.tasks },
    preemption: preemptionFigures(app.preemption, moreUseless),
    why: whyNotDone(books, app),
    blocked: app.blocked?.delay.reason,
    because: app.blocked && describeDelay(books, app, app.blocked.delay),
  };
}

export function unsubmittedFigures(spec: AppSpec): JobFigures {
  return {
    app: undefined,
    queue: spec.queue,
    user: spec.user,
    state: "NEW",
    finalStatus: "UNDEFINED",
    usedMb: 0,
    pendingMb: 0,
    submittedMs: undefined,
    startedMs: undefined,
    endedMs: undefined,
    attempts: 0,
    tasks: { total: tasksOf(spec), done: 0 },
    preemption: noPreemption(),
    why: `due at ${formatDuration(spec.atMs)}`,
    blocked: undefined,
    because: undefined,
  };
}

export function whyNotDone(books: Books, app: AppAccount): string | undefined {
  if (hasSucceeded(app)) return undefined;
  if (app.endedMs !== undefined) return app.diagnostics || "no reason was given";
  if (app.asks.has("am")) return `waiting for its AM${becauseOf(books, app)}`;
  const running = app.taskContainers > 0 ? `running ${formatCountOf(app.taskContainers, "task")}` : "";
  if (app.pendingMb > 0) {
    return `${running && `${running}, `}waiting for ${formatMemory(app.pendingMb)}${becauseOf(books, app)}`;
  }
  if (running) return running;
  if (app.state === "RUNNING" && app.spec?.tasks.length === 0) return "it has no tasks, so its AM stays";
  return app.state === "RUNNING"
    ? "its AM asks for nothing"
    : `its AM has not registered${becauseOf(books, app)}`;
}

export function replayOf({ apps }: Books): Replay | undefined {
  const pairs = [...apps.values()].flatMap(({ spec, submittedMs, endedMs, preemption }) => {
    if (!spec?.recorded || endedMs === undefined) return [];
    const replayed = {
      startMs: submittedMs,
      endMs: endedMs,
      preempted: preemption.killed + preemption.yielded,
    };
    return { recorded: spec.recorded, replayed };
  });
  if (pairs.length === 0) return undefined;
  const beside = (figure: (jobs: NonNullable<AppSpec["recorded"]>[]) => number): Beside => ({
    recorded: Math.round(figure(pairs.map((pair) => pair.recorded))),
    replayed: Math.round(figure(pairs.map((pair) => pair.replayed))),
  });
  const told = pairs.some(({ recorded }) => recorded.preempted !== undefined);
  return {
    jobs: pairs.length,
    makespanMs: beside(
      (jobs) =>
        jobs.reduce((last, job) => Math.max(last, job.endMs), -Infinity) -
        jobs.reduce((first, job) => Math.min(first, job.startMs), Infinity),
    ),
    meanJobMs: beside((jobs) => jobs.reduce((sum, job) => sum + job.endMs - job.startMs, 0) / jobs.length),
    preempted: told ? beside((jobs) => jobs.reduce((sum, job) => sum + (job.preempted ?? 0), 0)) : undefined,
  };
}

/** SLS's `jobruntime.csv`: a row for each app that succeeded, in order of ending. It holds no user's text. */
export function jobRuntimeCsv({ apps }: Books): string {
  const rows = [...apps.values()]
    .filter(hasSucceeded)
    .sort((a, b) => (a.endedMs ?? 0) - (b.endedMs ?? 0))
    .map(({ id, spec, submittedMs, endedMs }) =>
      [id, spec?.recorded?.startMs ?? spec?.atMs, spec?.recorded?.endMs, submittedMs, endedMs].join(","),
    );
  return ["JobID,real_start_time,real_end_time,simulate_start_time,simulate_end_time", ...rows, ""].join(
    "\n",
  );
}
