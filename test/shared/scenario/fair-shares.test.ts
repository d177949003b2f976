import { expect, test } from "vitest";
import { fairShares } from "../../../shared/scenario/fair-shares.ts";

const member = (weight, min = 0, max = Infinity) => ({ weight, min, max });

test("weights divide the total", () => {
  expect(fairShares(12000, [member(1), member(2), member(3)])).toEqual([2000, 4000, 6000]);
});

test("a minimum raises a share, a maximum lowers one, and the rest goes to the others", () => {
  expect(fairShares(100, [member(1, 60), member(1, 0, 10), member(1)])).toEqual([60, 10, 30]);
});

test("minimums are never scaled down", () => {
  expect(fairShares(100, [member(1, 80), member(0, 80)])).toEqual([80, 80]);
});
