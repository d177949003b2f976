/** Real files from other projects, which cannot be kept here. CORPUS names the folder that holds them. */
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../shared/package-path.ts";
import { loadScenario } from "../../shared/scenario/load.ts";
import { taskCount } from "../shared/scenario/support.ts";
import { usurp } from "../support/cli.ts";

const CORPUS = resolve(process.env.CORPUS ?? packagePath("../shared/corpus"));
const HOUR_MS = 3_600_000;
/** A longer trace is replayed for its first hour. */
const MOST_TASKS = 1_000_000;

const casesIn = (folder) =>
  Object.entries(JSON.parse(readFileSync(join(CORPUS, folder, "expected.json"), "utf8"))).map(
    ([name, expected]) => [name, join(CORPUS, folder, name), expected],
  );

describe("configuration", () => {
  test.each(casesIn("config"))("%s", async (name, path, { valid, leaves }) => {
    const { exitCode, stdout, stderr } = await usurp(["config", path, "--json"]);
    if (!valid && exitCode !== 0) {
      expect([exitCode, stderr]).toEqual([2, expect.stringMatching(new RegExp(`${name}:\\d+: `))]);
      return;
    }
    const { queues, ignoredBecause } = JSON.parse(stdout);
    if (!valid) {
      // The one kind of refusal that usurp does not share.
      expect(ignoredBecause.join("\n")).toMatch(/Hadoop 2 ignored it.*3\.4 refuses the file/);
      return;
    }
    const shares = Object.entries(queues).flatMap(([queue, { leaf, share }]) =>
      leaf ? [[queue, share]] : [],
    );
    const close = Object.entries(leaves).map(([queue, share]) => [
      queue,
      share === null ? null : expect.closeTo(share, 6),
    ]);
    expect(Object.fromEntries(shares)).toEqual(Object.fromEntries(close));
  });

  test.each(readdirSync(join(CORPUS, "config")).filter((name) => name.startsWith("yarn-site")))(
    "%s",
    async (name) => {
      const { stdout } = await usurp(["config", join(CORPUS, "config", name), "--json"]);
      expect(Object.values(JSON.parse(stdout).sources).some(({ file }) => file.endsWith(name))).toBe(true);
    },
  );
});

const countBy = (items, keyOf) => {
  const counts = {};
  for (const item of items) counts[keyOf(item)] = (counts[keyOf(item)] ?? 0) + 1;
  return counts;
};

/** What `expected.json` may say of a file, and where the scenario has it. */
const FACTS = {
  jobs: ({ apps }) => apps.length,
  tasks: ({ apps }) => taskCount(apps),
  mapTasks: ({ apps }) =>
    taskCount(apps.map(({ tasks }) => ({ tasks: tasks.filter(({ name }) => name === "map") }))),
  reduceTasks: (scenario) => FACTS.tasks(scenario) - FACTS.mapTasks(scenario),
  jobsByQueue: ({ apps }) => countBy(apps, ({ queue }) => queue),
  lastSubmitSeconds: ({ apps }) => apps.at(-1).atMs / 1000,
  jobsWithZeroShuffleBytes: ({ apps }) => apps.filter(({ tasks }) => tasks.length === 1).length,
  nodes: ({ nodes }) => nodes.length,
  racks: ({ nodes }) => new Set(nodes.map(({ rack }) => rack)).size,
};
const NODES_FOR = { swim: "600x32GB", dynoyarn: "4x32GB" };

describe.each(casesIn("traces"))("%s", (_, path, expected) => {
  const isTopology = expected.format === "sls-nodes";
  const input = isTopology ? { nodes: path } : { trace: path, nodes: NODES_FOR[expected.format] };

  test("is read as expected, and replays", { timeout: 600_000 }, async () => {
    const scenario = await loadScenario(input);
    for (const [fact, read] of Object.entries(FACTS)) {
      if (expected[fact] != null) expect(read(scenario), fact).toEqual(expected[fact]);
    }
    if (isTopology) return;

    const isLong = taskCount(scenario.apps) > MOST_TASKS;
    const flags = isLong
      ? ["--nodes=3000x32GB", "--until=1h"]
      : input.nodes
        ? [`--nodes=${input.nodes}`]
        : [];
    const { stdout, stderr } = await usurp(["sim", "--trace", path, ...flags, "--json"]);
    expect(stdout, stderr).not.toBe("");
    const { verdict, violations, apps, tasks } = JSON.parse(stdout);
    expect([verdict, violations, apps.failed]).toEqual(["pass", [], 0]);
    if (isLong)
      expect(apps.submitted).toBeGreaterThanOrEqual(
        scenario.apps.filter(({ atMs }) => atMs < HOUR_MS).length,
      );
    else expect([apps.succeeded, tasks.done]).toEqual([scenario.apps.length, taskCount(scenario.apps)]);
  });
});
