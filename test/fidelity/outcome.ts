/** The figures on which a run on Hadoop and one on usurp are compared, and how close they must be. */

export interface JobOutcome {
  submittedMs: number;
  /** Null if its AM never ran, or if it never finished. */
  startedMs: number | null;
  endedMs: number | null;
  preempted: number;
}

const TOLERANCES = { makespanMs: 0.05, meanJobMs: 0.05, preempted: 0.1, unstarted: 0, unfinished: 0 };
export type Figure = keyof typeof TOLERANCES;
export const FIGURES = Object.keys(TOLERANCES) as Figure[];
export type Figures = Record<Figure, number>;

const sum = (values: number[]) => values.reduce((sofar, value) => sofar + value, 0);
const mean = (values: number[]) => sum(values) / values.length;

/** A job that never finished counts as ending at `untilMs`. */
export function figuresOf(jobs: JobOutcome[], untilMs: number): Figures {
  const end = (job: JobOutcome) => job.endedMs ?? untilMs;
  return {
    makespanMs: Math.max(...jobs.map(end)) - Math.min(...jobs.map((job) => job.submittedMs)),
    meanJobMs: Math.round(mean(jobs.map((job) => end(job) - job.submittedMs))),
    preempted: sum(jobs.map((job) => job.preempted)),
    unstarted: jobs.filter((job) => job.startedMs === null).length,
    unfinished: jobs.filter((job) => job.endedMs === null).length,
  };
}

export function spreadOf(figure: Figure, runs: Figures[]): number {
  const measured = runs.map((run) => run[figure]);
  return Math.max(...measured) - Math.min(...measured);
}

/** Two means agree within the figure's tolerance, or within Hadoop's own spread if that is wider. */
export function compareFigure(
  figure: Figure,
  hadoopRuns: Figures[],
  usurpRuns: Figures[],
  { tolerance = TOLERANCES[figure], spread = spreadOf(figure, hadoopRuns) } = {},
) {
  const meanOf = (runs: Figures[]) => mean(runs.map((run) => run[figure]));
  const [hadoop, usurp] = [meanOf(hadoopRuns), meanOf(usurpRuns)];
  const agrees = Math.abs(usurp - hadoop) <= Math.max(tolerance * hadoop, spread);
  return { figure, hadoop, usurp, spread, agrees };
}

/** A table cell: Hadoop's mean, its spread in brackets, then usurp's mean. */
export function describe({
  figure,
  hadoop,
  usurp,
  spread,
  agrees,
}: ReturnType<typeof compareFigure>): string {
  const show = (value: number) => Number((figure.endsWith("Ms") ? value / 1000 : value).toFixed(1));
  return `${show(hadoop)}${show(spread) ? ` (${show(spread)})` : ""} / ${show(usurp)}${agrees ? "" : " **miss**"}`;
}
