import fc from "fast-check";
import { expect, test } from "vitest";
import { NameMap } from "../../shared/name-map.ts";

test("it holds what a Map would, in the same order, under any name", () => {
  const NAMES = ["nm1", "7", "3", "", "__proto__", "constructor"];
  const change = fc.tuple(fc.constantFrom("set", "set", "delete", "clear"), fc.constantFrom(...NAMES));
  const property = fc.property(fc.array(change), (changes) => {
    const [ours, model] = [new NameMap([["nm1", {}]]), new Map([["nm1", {}]])];
    for (const [index, [method, name]] of changes.entries()) {
      for (const map of [ours, model]) map[method](name, { index });
      expect([...ours]).toEqual([...model]);
      expect(NAMES.map((one) => ours.get(one))).toEqual(NAMES.map((one) => model.get(one)));
    }
  });
  fc.assert(property, { seed: 1 });
});
