import fc from "fast-check";
import { expect, test } from "vitest";
import { Changes } from "../../shared/changes.ts";

test("each take gives what was added since the last, once and in order", () => {
  const batches = fc.array(fc.array(fc.nat(20), { maxLength: 40, size: "max" }));
  const property = fc.property(batches, (all) => {
    const changes = new Changes();
    for (const batch of all) {
      for (const item of batch) changes.add(item);
      expect(changes.any).toBe(batch.length > 0);
      expect(changes.take()).toEqual([...new Set(batch)]);
    }
  });
  fc.assert(property, { seed: 1 });
});
