import fc from "fast-check";
import { expect, test } from "vitest";
import { LongList } from "../../../../shared/runtime/sim/long-list.ts";

test("a long list holds what an array would, as it grows into many pieces and shrinks again", () => {
  const runs = fc.array(fc.record({ grows: fc.boolean(), percent: fc.nat(100), count: fc.nat(5000) }), {
    minLength: 8,
    maxLength: 12,
  });
  const property = fc.property(runs, (changes) => {
    const [list, array] = [new LongList(), []];
    let made = 0;
    for (const { grows, percent, count } of changes) {
      const index = Math.floor((array.length * percent) / 100);
      const added = grows ? Array.from({ length: count }, () => made++) : [];
      for (const _ of array.splice(index, grows ? 0 : count, ...added)) list.remove(index);
      for (const item of added.toReversed()) list.insert(index, item);
      expect(list.length).toBe(array.length);
      expect(array.findIndex((item, at) => list.at(at) !== item)).toBe(-1);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
