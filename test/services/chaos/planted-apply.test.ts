import { expect, test } from "vitest";
import { BUGS } from "../../planted/bugs.ts";
import { patchedSources } from "../../planted/plant.ts";

test.each(Object.entries(BUGS))("the planted bug still applies: %s", (_, changes) => {
  expect(patchedSources(changes).size).toBeGreaterThan(0);
});

test("a change that finds no place is an error", () => {
  expect(() => patchedSources([["shared/runtime/rpc.ts", "no.such(code)", ""]])).toThrow("0 places");
});
