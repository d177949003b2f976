import { readdirSync, renameSync, rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadScenario, parseScenario, saveScenario, toDocument } from "../../../shared/scenario/load.ts";
import { SAMPLES } from "./samples.ts";
import { files, queuesOf, refusal } from "./support.ts";

/** Saves it, takes the originals away, moves the folder, and loads that. */
async function reloaded(scenario, originals) {
  const path = files({ "first/.keep": "" });
  await saveScenario(scenario, path("first"));
  rmSync(originals, { recursive: true });
  renameSync(path("first"), path("moved"));
  return { scenario: await loadScenario({ scenario: path("moved") }), folder: path("moved") };
}

const meaning = ({ trace: _trace, notes: _notes, sources: _sources, ...rest }) => rest;

test("a saved scenario is the same scenario", async () => {
  const path = files({ "s.yaml": SAMPLES.SCENARIO });
  const original = await loadScenario({ scenario: path("s.yaml") });
  expect((await reloaded(original, path())).scenario).toEqual(original);
});

test("many apps are saved in a file of their own, and read back the same", async () => {
  const path = files({ "s.yaml": SAMPLES.SCENARIO.replace("count: 2\n", "count: 500\n") });
  const original = await loadScenario({ scenario: path("s.yaml") });
  const { scenario, folder } = await reloaded(original, path());
  expect(scenario).toEqual(original);
  expect(readdirSync(folder)).toContain("apps.jsonl");
});

test.each([
  ['{ "name": "b", "tasks": { "duration": "soon" } }', /^apps.jsonl:3: apps\[1\].tasks.*duration: /],
  ["{ name: b }", /^apps.jsonl:3: each line must be one app in JSON/],
])("a mistake in a file of apps has its line: %s", async (line, message) => {
  const path = files({
    "s.yaml": "cluster: { nodes: 1x8GB }\napps: apps.jsonl",
    "apps.jsonl": `{}\r\n\r\n${line}`,
  });
  expect(await refusal(loadScenario({ scenario: path("s.yaml") }))).toMatch(message);
});

test.each(["SLS", "RUMEN", "SYNTH", "DYNOYARN", "SWIM", "SAVED_APPS", "LOG"])(
  "%s replays from its copy",
  async (name) => {
    const path = files({
      "conf.xml": name === "SWIM" ? SAMPLES.FAIR : SAMPLES.CAPACITY,
      jobs: SAMPLES[name],
    });
    const original = await loadScenario({
      scenario: {
        apps: { queue: "a", tasks: { duration: "1s", checkpoint: false } },
        defaults: { checkpoint: { save: "1s" } },
      },
      hadoopConf: [path("conf.xml")],
      trace: path("jobs"),
      nodes: "4x16GB",
      mapQueue: { "*": "c" },
      set: { "swim.users": "1", "sls.task": "2GB" },
    });
    const { scenario, folder } = await reloaded(original, path());
    expect(meaning(scenario)).toEqual(meaning(original));
    expect(scenario.sources).toEqual(original.sources);
    expect(scenario.notes.toSorted()).toEqual(original.notes.toSorted());
    expect(readdirSync(`${folder}/trace`)).toEqual(["jobs"]);
  },
);

test("a saved run takes flags like any scenario", async () => {
  const path = files({ "conf.xml": SAMPLES.CAPACITY });
  const { folder } = await reloaded(await loadScenario({ hadoopConf: [path("conf.xml")] }), path());
  const set = {
    policy: "planned",
    "preemption.enabled": "true",
    "yarn.scheduler.capacity.root.a.user-limit-factor": "3",
  };
  const changed = await loadScenario({ scenario: folder, set });
  expect(changed).toMatchObject({ notices: "full", notes: [], scheduler: { correctAsks: true } });
  expect(queuesOf(changed)["root.a"].userLimitFactor).toBe(3);
  expect(changed.sources["root.a.userLimitFactor"].file).toBe("--set");
});

test("any settings survive the way back to YAML", () => {
  const some = (shape) => fc.record(shape, { requiredKeys: [] });
  const duration = fc.oneof(
    fc.constant("never"),
    fc.nat(10_000_000).map((ms) => `${ms / 8}ms`),
  );
  const size = fc.record({ memory: fc.nat(70_000), vcores: fc.nat(9) });
  const settings = (type) => ({
    ...(type === "fair"
      ? { weight: fc.nat(5), min: size }
      : { capacity: fc.constantFrom("3w", "4GB", { memory: "30%", vcores: 2 }, { memory: "70%" }) }),
    max: fc.oneof(fc.nat(100), size, fc.constant("3GB")),
    preemptable: fc.boolean(),
    stopped: fc.boolean(),
    maxAllocation: size,
    maxAmShare: fc.constantFrom(0.1, "unlimited"),
    submitters: fc.constantFrom("everyone", { users: ["a"] }, {}),
    labels: fc.subarray(["x", "y"]),
    timeouts: some({ minShare: duration, fairShare: duration }),
  });
  const queues = (type, depth) => {
    const below = depth > 0 ? { queues: queues(type, depth - 1), template: some(settings(type)) } : {};
    return fc.dictionary(fc.constantFrom("a", "b", "7", "__proto__"), some({ ...settings(type), ...below }));
  };
  const scenarios = fc.constantFrom("capacity", "fair").chain((type) =>
    fc.record({
      policy: fc.constantFrom("planned", "hadoop"),
      scheduler: fc.record({
        type: fc.constant(type),
        resources: fc.constantFrom("memory", "dominant"),
        queues: queues(type, 2),
        minAllocation: size,
      }),
      preemption: some({
        balanceAfter: duration,
        withinQueue: fc.boolean(),
        contract: fc.constantFrom("strict", "negotiable"),
      }),
    }),
  );
  const survives = (plain) => {
    const scenario = parseScenario(plain);
    const written = JSON.parse(JSON.stringify(toDocument(scenario)));
    expect(meaning(parseScenario(written))).toEqual(meaning(scenario));
  };
  fc.assert(fc.property(scenarios, survives), { seed: 1, numRuns: 50 });
});
