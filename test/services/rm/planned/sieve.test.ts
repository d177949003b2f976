/** A search that goes only where a first take could be justified must lose no solution. */
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Asker } from "../../../../services/rm/policies/planned/asker.ts";
import * as searching from "../../../../services/rm/policies/planned/search.ts";
import { patched } from "../../../support/work.ts";

const { Search } = searching;
const searches = { solved: 0, lost: 0, sieving: true };

class Twice {
  constructor(...parts) {
    this.parts = parts;
  }

  run = (...given) => {
    const [plain, sieved] = [false, true].map((sieving) => {
      searches.sieving = sieving;
      return new Search(...this.parts).run(...given);
    });
    if (plain) searches[sieved ? "solved" : "lost"]++;
    return sieved;
  };
}

const sievingOrNot = (mayBeginWith) =>
  function (donor) {
    return !searches.sieving || mayBeginWith.call(this, donor);
  };

const between = (min, max) => fc.integer({ min, max });
const oneOf = fc.constantFrom;

const app = fc.record({
  queue: oneOf("a", "b", "c"),
  user: oneOf("u", "v"),
  priority: oneOf(0, 0, 1),
  at: between(0, 30).map((seconds) => `${seconds}s`),
  am: fc.record({ unmanaged: fc.boolean() }),
  tasks: fc.record({ count: between(1, 8), memory: oneOf("1GB", "2GB", "3GB"), duration: oneOf("forever") }),
});
const leaf = oneOf({}, {}, { max: "50%" });
const scenario = fc.record({
  until: oneOf("80s"),
  cluster: fc.record({ nodes: fc.array(oneOf("1x4GB", "1x8GB", "1x12GB"), { minLength: 1, maxLength: 3 }) }),
  scheduler: fc.record({
    type: oneOf("capacity", "fair"),
    queues: fc.record({ p: fc.record({ queues: fc.record({ a: leaf, b: leaf }) }), c: leaf }),
  }),
  preemption: fc.record({ withinQueue: fc.boolean(), balanceAfter: oneOf("never", "5s") }),
  apps: fc.array(app, { minLength: 3, maxLength: 8 }),
});

test("whatever a search of every candidate's node solves, the sieved search solves", async () => {
  const twice = vi.spyOn(searching, "Search").mockImplementation(Twice);
  const property = fc.asyncProperty(scenario, async (one) => {
    await patched(Asker.prototype, "mayBeginWith", sievingOrNot, one);
    // The spy would keep every run's cluster.
    twice.mockClear();
    expect(searches.lost).toBe(0);
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 150) });
  expect(searches.solved).toBeGreaterThan(200);
});
