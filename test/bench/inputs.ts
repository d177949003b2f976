import { join } from "node:path";
import fc from "fast-check";

const corpus = process.env.CORPUS ?? "../shared/corpus";

export const trace = (name) => join(corpus, "traces", name);
export const FB_2009 = trace("FB-2009_samples_24_times_1hr_0.tsv");
export const FB_2010 = trace("FB-2010_samples_24_times_1hr_0.tsv");

const between = (min, max) => fc.noBias(fc.integer({ min, max }));

/**
 * Three equal queues, and an hour of arrivals that ask for about 85% of the cluster, in tasks of 1 to 8 GB
 * that last from 30 s to 5 minutes. `stretch` multiplies every time.
 */
export function mixedSizes(seed, stretch) {
  const app = fc.record({
    queue: between(0, 2),
    at: between(0, 3600),
    gb: between(1, 8),
    count: between(5, 45),
    seconds: between(30, 290),
  });
  const apps = fc.sample(app, { seed, numRuns: 54 }).map(({ queue, at, gb, count, seconds }, index) => ({
    name: `app${index}`,
    queue: "abc"[queue],
    at: `${at * stretch}s`,
    tasks: [{ count, memory: `${gb}GB`, duration: `${seconds * stretch}s` }],
  }));
  return { seed, cluster: { nodes: "20x16GB" }, scheduler: { queues: { a: {}, b: {}, c: {} } }, apps };
}
