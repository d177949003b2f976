/** How much of each app's run was waiting for room, judged by what all the apps held at the time. */

export interface Holding {
  submittedMs: number;
  launchMs: number;
  endMs: number;
  amMb: number;
  /** What its tasks held, lost runs included. */
  tasksMbMs: number;
  wasPreempted: boolean;
}

export interface Pace<App extends Holding = Holding> {
  app: App;
  /** The share of its run that it would have needed, had it always got what it asked for. */
  needed: number;
  /** Whether it seems to have taken the whole cluster for a while. */
  filledCluster: boolean;
}

interface Edge {
  atMs: number;
  pace: Pace;
  /** 1 where the app starts, -1 where it ends, and 0 where it is still waiting for its AM. */
  step: number;
}

/** An AM that takes longer than this to start had to wait. */
const AM_START_MS = 3000;
/** An app this wide on average, and in another's way, is taken to have filled the cluster for half its run. */
const DOMINANT = 0.4;
/** A cluster that is always full says that demand was higher, but not by how much. */
const LEAST_NEEDED = 0.25;
const ROUNDS = 5;
/** At 1, one app at a time would share the cluster like a single server. Fitted to measured and simulated runs. */
const SHARPNESS = 1.8;

const meanMb = ({ tasksMbMs, launchMs, endMs }: Holding) => tasksMbMs / (endMs - launchMs);

/**
 * An app that got only a share of what it asked for asked for more than it held, which leaves the others a smaller
 * share in turn. A few rounds settle that, each in one pass over the apps' starts and ends.
 */
export function pacesOf<App extends Holding>(apps: App[], clusterMb: number): Pace<App>[] {
  const paces = apps.map((app) => ({ app, needed: 1, filledCluster: false }));
  const edges = paces.flatMap(edgesOf).sort((a, b) => a.atMs - b.atMs);
  markFillers(edges, clusterMb);
  for (let round = 0; round < ROUNDS; round++) revise(edges, clusterMb);
  return paces;
}

function edgesOf(pace: Pace): Edge[] {
  const { submittedMs, launchMs, endMs } = pace.app;
  const edges = [
    { atMs: launchMs, pace, step: 1 },
    { atMs: endMs, pace, step: -1 },
  ];
  if (submittedMs + AM_START_MS < launchMs) edges.push({ atMs: submittedMs + AM_START_MS, pace, step: 0 });
  return edges;
}

/** Totals hide a peak. A preemption, or an AM that had to wait, gives it away. */
function markFillers(edges: Edge[], clusterMb: number) {
  const waitsBefore = new Map<Pace, number>();
  let waits = 0;
  for (const { pace, step } of edges) {
    if (step === 0) waits++;
    else if (meanMb(pace.app) < DOMINANT * clusterMb) continue;
    else if (step > 0) waitsBefore.set(pace, waits);
    else if (pace.app.wasPreempted || waitsBefore.get(pace) !== waits)
      Object.assign(pace, { needed: 0.5, filledCluster: true });
  }
}

function revise(edges: Edge[], clusterMb: number) {
  const servedAtLaunch = new Map<Pace, number>();
  let [lastMs, servedMs, amsMb, askedMb, squares] = [0, 0, 0, 0, 0];
  for (const { atMs, pace, step } of edges) {
    servedMs += (atMs - lastMs) * servedShare(askedMb, squares / askedMb, clusterMb - amsMb);
    lastMs = atMs;
    const { app } = pace;
    const mb = Math.round(meanMb(app) / pace.needed);
    amsMb += step * app.amMb;
    askedMb += step * mb;
    squares += step * mb * mb;
    if (step > 0) servedAtLaunch.set(pace, servedMs);
    if (step >= 0 || pace.filledCluster) continue;
    const ownMs = servedMs - (servedAtLaunch.get(pace) ?? 0);
    pace.needed = Math.max(LEAST_NEEDED, ownMs / (app.endMs - app.launchMs));
  }
}

/**
 * All of the demand while it fits, and room over demand beyond that. Demand comes in bursts, so the corner is
 * rounded: the less, the more apps of the typical width fit, as in a queue with that many servers.
 */
function servedShare(askedMb: number, typicalMb: number, roomMb: number): number {
  if (askedMb <= 0) return 1;
  const load = askedMb / Math.max(1, roomMb);
  const sharpness = SHARPNESS * Math.sqrt(Math.max(1, roomMb / Math.max(1, typicalMb)));
  return 1 / Math.max(1, load) / (1 + Math.min(load, 1 / load) ** sharpness) ** (1 / sharpness);
}
