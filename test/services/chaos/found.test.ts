import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runTrial } from "../../../services/chaos/trial.ts";
import { loadScenario } from "../../../shared/scenario/load.ts";

const FOUND = join(import.meta.dirname, "found");

test.each(readdirSync(FOUND))("what the search once found stays fixed: %s", async (name) => {
  const { failures } = await runTrial(await loadScenario({ scenario: join(FOUND, name) }), []);
  expect(failures).toEqual([]);
});
