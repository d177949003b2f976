import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadScenario } from "../../shared/scenario/load.ts";
import { planOf, WARM_UP } from "./harness.ts";
import { compareReplay, inputOf, jobsOf, SAMPLES, SOURCES, siblingsOf, workloadOf } from "./replays.ts";
import { workloadNamed } from "./workloads/index.ts";

const samplesOf = (release) => readdirSync(join(SAMPLES, release)).map((name) => `${release}/${name}`);
const missed = (figures) => figures.filter(({ agrees }) => !agrees);
const times = (figures) => figures.filter(({ figure }) => figure !== "preempted");
const read = async (sample, source) => loadScenario(await inputOf(join(SAMPLES, sample), source));

test.each(samplesOf("3.4"))(
  "the log of %s replays within the bounds of the policy itself",
  async (sample) => {
    expect(missed(await compareReplay(join(SAMPLES, sample), "log"))).toEqual([]);
  },
);

test.each(samplesOf("3.4"))("the dumps of %s replay within 15 percent", async (sample) => {
  expect(missed(await compareReplay(join(SAMPLES, sample), "dumps"))).toEqual([]);
});

test.each(SOURCES.flatMap((source) => ["capacity-tuned", "fair-default"].map((under) => [source, under])))(
  "from the %s of a run with no preemption, a replay predicts %s",
  async (source, under) => {
    expect(siblingsOf("capacity-off")).toContain(under);
    expect(missed(await compareReplay(join(SAMPLES, "3.4/capacity-off-1"), source, under))).toEqual([]);
  },
);

test.each([...samplesOf("3.4"), ...samplesOf("2.7")])(
  "the log of %s gives what really ran",
  async (sample) => {
    const { apps, nodes } = await read(sample, "log");
    const plan = planOf(workloadNamed(workloadOf(sample)));
    const jobs = await jobsOf(join(SAMPLES, sample));
    const sizesOf = (list) => list.map(({ name, memory, vcores }) => `${name} ${memory} ${vcores}`).sort();
    const tasksOf = ({ tasks }) =>
      tasks
        .flatMap((group) => Array(group.count).fill(group))
        .sort((a, b) => a.memory - b.memory || a.vcores - b.vcores || a.durationMs - b.durationMs);
    expect(sizesOf(nodes)).toEqual(sizesOf(plan.nodes));
    expect(apps.map(({ name }) => name)).toEqual([WARM_UP, ...plan.apps.map(({ name }) => name)]);
    for (const [index, planned] of plan.apps.entries()) {
      const app = apps[index + 1];
      const { submittedMs, endedMs, preempted } = jobs[app.name];
      expect([app.user, app.queue.split(".").at(-1)]).toEqual([
        planned.user,
        planned.queue.split(".").at(-1),
      ]);
      expect(app.recorded.preempted).toBe(preempted);
      expect(Math.abs(app.recorded.endMs - app.recorded.startMs - (endedMs - submittedMs))).toBeLessThan(500);
      const [logged, real] = [tasksOf(app), tasksOf(planned)];
      expect(logged.map(({ memory }) => memory)).toEqual(real.map(({ memory }) => memory));
      const errorsMs = logged.map(({ durationMs }, at) => Math.abs(durationMs - real[at].durationMs));
      expect(Math.max(...errorsMs)).toBeLessThanOrEqual(1000);
    }
  },
);

test("a log of Hadoop 2.7's capacity scheduler replays with times within 5%", async () => {
  expect(missed(times(await compareReplay(join(SAMPLES, "2.7/capacity-mixed-tuned-1"), "log")))).toEqual([]);
});

test.each([
  ["log", /Hadoop 2\.7's fair preemption/],
  ["dumps", /no launchTime, so waits for an AM count as work/],
])("the output says what the %s of Hadoop 2.7 cannot give", async (source, note) => {
  expect((await read("2.7/fair-mixed-drf-1", source)).notes.join()).toMatch(note);
  expect((await read("3.4/capacity-am-limit-1", source)).notes.join()).not.toMatch(note);
});

test("a stage that queued for one host insists on it, unless the cluster lacks that host", async () => {
  const input = await inputOf(join(SAMPLES, "3.4/capacity-locality-1"), "log");
  const required = async (more) =>
    (await loadScenario({ ...input, ...more })).apps.map(({ tasks }) => [
      ...new Set(tasks.flatMap(({ require }) => require ?? [])),
    ]);
  expect(await required({})).toEqual([[], [], [], ["n3"]]);
  expect(await required({ nodes: "2x64GB" })).toEqual([[], [], [], []]);
});

test("labels come from the grants, and are dropped on a cluster that lacks them", async () => {
  const input = await inputOf(join(SAMPLES, "3.4/capacity-labels-1"), "log");
  const labelled = ({ nodes, apps }) =>
    [nodes, apps, apps.flatMap(({ tasks }) => tasks)].map((all) => all.filter(({ label }) => label).length);
  expect(labelled(await loadScenario(input))).toEqual([5, 3, 92]);
  const elsewhere = await loadScenario({ ...input, nodes: "13x12GB" });
  expect(labelled(elsewhere)).toEqual([0, 0, 0]);
  expect(elsewhere.notes.join()).toMatch(/No node is labelled gpu/);
});
