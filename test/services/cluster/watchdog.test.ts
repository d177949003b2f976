import { expect, test } from "vitest";
import { underWatchdog } from "../../../services/cluster/watchdog.ts";

test("an endless loop is cut short, and the policy is named", () => {
  const spin = () => {
    for (;;);
  };
  expect(() => underWatchdog(spin, "/mine.js", 20)).toThrow("endless loop in /mine.js");
});

test("results and errors pass through", () => {
  expect(underWatchdog(() => 7, "/mine.js")).toBe(7);
  expect(() => underWatchdog(() => JSON.parse("{"), "/mine.js")).toThrow(SyntaxError);
});
