import { expect, test } from "vitest";
import { composeYaml } from "../../../shared/scenario/yaml-document.ts";

const LARGE = `[${"1,".repeat(999)}]`;
const COPIES = `b: [${"*a,".repeat(2100)}]`;

test.each([`a: [&a ${LARGE}, &a 1]`, `a: &a [&a [1], ${LARGE}]`, `a: [&a , ${LARGE}]`])(
  "copies are counted by the node that an anchor names last (%#)",
  (anchors) => expect(() => composeYaml(`${anchors}\n${COPIES}`, { file: "s" })).not.toThrow(),
);

test("a file with aliases is still refused for its first fault of syntax", () => {
  const unclosed = Array.from({ length: 130 }, (_, index) => `k${index}: [1`).join("\n");
  const compose = (head) => () => composeYaml(`${head}\n${unclosed}`, { file: "s" });
  expect(compose("a: [&a 1, *a]")).toThrow(/end with a \]/);
});
