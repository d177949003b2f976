import { expect, test } from "vitest";
import { composeYaml } from "../../../shared/scenario/yaml-document.ts";

const LARGE = `[${"1,".repeat(999)}]`;
const COPIES = `b: [${"*a,".repeat(2100)}]`;

test.each([`a: [&a ${LARGE}, &a 1]`, `a: &a [&a [1], ${LARGE}]`, `a: [&a , ${LARGE}]`])(
  "copies are counted by the node that an anchor names last (%#)",
  (anchors) => expect(() => composeYaml(`${anchors}\n${COPIES}`, { file: "s" })).not.toThrow(),
);
