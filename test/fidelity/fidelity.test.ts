import { expect, test } from "vitest";
import { readFixture } from "./harness.ts";
import { ON_SLS } from "./on-sls.ts";
import { compareWithHadoop, compareWithSls, simulateWorkload } from "./on-usurp.ts";
import { compareFigure } from "./outcome.ts";
import { WORKLOADS } from "./workloads/index.ts";

/** The figures that docs/fidelity.md reports as outside the bounds. Every other one must be inside. */
const KNOWN_MISSES = ["sls/capacity-nested preempted", "sls/capacity-fair-order preempted"];
const newMisses = (key, figures) =>
  figures.filter(({ figure, agrees }) => !agrees && !KNOWN_MISSES.includes(`${key} ${figure}`));

test.each(Object.keys(WORKLOADS))("%s runs as it did on a real ResourceManager", async (name) => {
  expect(newMisses(name, await compareWithHadoop(name))).toEqual([]);
});

test.each(ON_SLS)("%s runs as it did on SLS", async (name) => {
  expect(newMisses(`sls/${name}`, await compareWithSls(name))).toEqual([]);
});

test("under the AM limit, every seed starts the waiting apps as Hadoop does", async () => {
  const { runs } = await readFixture("capacity-am-limit");
  for (const run of await simulateWorkload("capacity-am-limit"))
    expect(compareFigure("makespanMs", runs, [run])).toMatchObject({ agrees: true });
});

test.each([
  [[100, 100], 105, true],
  [[100, 100], 106, false],
  [[90, 110], 120, true],
  [[90, 110], 79, false],
])("against Hadoop's makespans %j, one of %i agrees: %s", (measured, simulated, agrees) => {
  const runs = (values) => values.map((makespanMs) => ({ makespanMs }));
  expect(compareFigure("makespanMs", runs(measured), runs([simulated])).agrees).toBe(agrees);
});
