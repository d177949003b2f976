/** How much of each app's run was waiting for room, judged by what all the apps held at the time. */
import { COULD_FILL, type Holding, limitedQueuesOf, meanMb, type Pool, partitionsOf } from "./pools.ts";

export interface Paced extends Holding {
  /** The share of its run that it would have needed, had it always got what it asked for. */
  needed: number;
  /** Whether it seems to have taken its whole partition for a while. */
  filledPartition: boolean;
}

/** An app that fills its partition, and then gives way, runs in two waves. */
const NEEDED_BY_FILLER = 0.5;
/** A cluster that is always full says that demand was higher, but not by how much. */
const LEAST_NEEDED = 0.25;
const ROUNDS = 5;
/** At 1, one app at a time would share the cluster like a single server. Fitted to measured and simulated runs. */
const SHARPNESS = 1.7;

/**
 * An app that got only a share of what it asked for asked for more than it held, which leaves the others a smaller
 * share in turn. A few rounds settle that, each in one pass over the apps' starts and ends.
 */
export function setPaces(apps: Paced[], memoryByLabel: Map<string, number>): void {
  const partitions = partitionsOf(apps, memoryByLabel);
  const pools = [...partitions, ...partitions.flatMap(limitedQueuesOf)];
  for (const partition of partitions) markFillers(partition);
  for (let round = 0; round < ROUNDS; round++) for (const pool of pools) revise(pool);
}

/** Totals hide a peak. A preemption, or an AM that had to wait, gives it away. */
function markFillers({ roomMb, edges }: Pool<Paced>) {
  const waitsBefore = new Map<Paced, number>();
  let waits = 0;
  for (const { app, step } of edges) {
    if (step === 0) waits++;
    else if (meanMb(app) < COULD_FILL * roomMb) continue;
    else if (step > 0) waitsBefore.set(app, waits);
    else if (app.wasPreempted || waitsBefore.get(app) !== waits)
      Object.assign(app, { needed: NEEDED_BY_FILLER, filledPartition: true });
  }
}

/** Shares only fall from round to round, so the tighter of an app's pools decides. */
function revise({ roomMb, edges }: Pool<Paced>) {
  const servedAtLaunch = new Map<Paced, number>();
  let [lastMs, servedMs, amsMb, askedMb, squares] = [0, 0, 0, 0, 0];
  for (const { atMs, app, step } of edges) {
    servedMs += (atMs - lastMs) * servedShare(askedMb, squares / askedMb, roomMb - amsMb);
    lastMs = atMs;
    const mb = Math.round(meanMb(app) / app.needed);
    amsMb += step * app.amMb;
    askedMb += step * mb;
    squares += step * mb * mb;
    if (step > 0) servedAtLaunch.set(app, servedMs);
    if (step >= 0 || app.filledPartition) continue;
    const ownMs = servedMs - (servedAtLaunch.get(app) ?? 0);
    app.needed = Math.max(LEAST_NEEDED, Math.min(app.needed, ownMs / (app.endMs - app.launchMs)));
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
