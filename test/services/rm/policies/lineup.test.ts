import fc from "fast-check";
import { expect, test } from "vitest";
import { Lineup } from "../../../../services/rm/policies/lineup.ts";

const figure = fc.option(fc.nat(5), { nil: undefined });
const batch = fc.array(fc.tuple(fc.nat(299), figure), { maxLength: 200, size: "max" });

test("a lineup is in order after changes to few items or to many", () => {
  fc.assert(
    fc.property(fc.array(batch), (batches) => {
      const figures = new Map();
      const lineup = new Lineup((item) =>
        figures.get(item) === undefined ? undefined : [figures.get(item), item],
      );
      for (const changes of batches) {
        for (const [item, value] of changes) figures.set(item, value);
        lineup.updateAll(changes.map(([item]) => item));
        const ranked = [...figures].filter(([, value]) => value !== undefined);
        expect([...lineup]).toEqual(ranked.sort(([a, x], [b, y]) => x - y || a - b).map(([item]) => item));
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});
