import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { simulateScenario } from "../../services/cluster/simulate.ts";
import { loadScenario, shippedScenarios } from "../../shared/scenario/load.ts";

const names = (await shippedScenarios()).map(({ name }) => name);

describe.each(["planned", "hadoop"])("under %s", (policy) => {
  test.each(names)("%s meets its expectations", async (scenario) => {
    const summary = await simulateScenario(await loadScenario({ scenario, set: { policy } }), {});
    expect(summary.expectations.unmet.map(({ message }) => message)).toEqual([]);
    expect(summary.expectations.checked).toBeGreaterThan(0);
    expect(summary).toMatchObject({ verdict: "pass", violations: [], unfired: [] });
  });
});

test("the tickets page lists every shipped scenario", () => {
  const page = readFileSync("docs/tickets.md", "utf8");
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
