import { expect, test } from "vitest";
import {
  formatCount,
  formatDuration,
  formatInstant,
  formatMemory,
  formatWork,
} from "../../../shared/format/units.ts";

test.each([
  [0, "0s"],
  [250, "250ms"],
  [999.7, "1s"],
  [4500, "4.5s"],
  [59_990, "1m"],
  [125_000, "2m 05s"],
  [3_599_900, "1h"],
  [12_000_000, "3h 20m"],
  [-2000, "-2s"],
  [Infinity, "forever"],
])("%d ms reads as %s", (ms, text) => expect(formatDuration(ms)).toBe(text));

test.each([
  [0, "0 GB"],
  [512, "512 MB"],
  [1536, "1.5 GB"],
  [1024 * 1024, "1,024 GB"],
  [600 * 32 * 1024, "18.8 TB"],
])("%d MB reads as %s", (mb, text) => expect(formatMemory(mb)).toBe(text));

test("counts and work are grouped in thousands", () => {
  expect([999, 1000, 1_234_567, -1234].map(formatCount)).toEqual(["999", "1,000", "1,234,567", "-1,234"]);
  expect([750, 150_000].map(formatWork)).toEqual(["750 GB·s", "150,000 GB·s"]);
});

test("an instant keeps its seconds past the first hour", () => {
  expect([4500, 7_569_000, 7_209_000, 7_200_000].map(formatInstant)).toEqual([
    "4.5s",
    "2h 06m 09s",
    "2h 00m 09s",
    "2h",
  ]);
});
