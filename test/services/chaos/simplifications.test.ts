import { expect, test } from "vitest";
import { simplifications } from "../../../services/chaos/simplifications.ts";

test("listing the ways to simplify a large scenario copies none of it", () => {
  let copies = 0;
  const nodes = Array.from({ length: 512 }, (_, index) => ({ name: `n${index}` }));
  const faults = [{ do: "kill", target: "nm:n3", toJSON: () => ({ target: "nm:n3", copy: ++copies }) }];
  const ofNodes = [...simplifications({ cluster: { nodes }, faults })].filter(({ outOf }) => outOf === 512);
  expect([ofNodes.length, copies]).toEqual([1023, 0]);
  expect(ofNodes[1].make()).toEqual({
    cluster: { nodes: nodes.slice(256) },
    faults: [{ target: "nm:n256", copy: 1 }],
  });
});
