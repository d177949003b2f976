import { expect, test } from "vitest";
import { CAPACITY, FAIR } from "../../shared/scenario/samples.ts";
import { capacityXml, HALVES } from "../../shared/scenario/support.ts";
import { scratch, usurp } from "../../support/cli.ts";

const config = (files, ...flags) => usurp(["config", ".", ...flags], { cwd: scratch(files) });

test("config shows the queues, where apps go, and what is ignored", async () => {
  const { stdout } = await config({ "fair-scheduler.xml": FAIR.replace("<weight>", "<colour/><weight>") });
  expect(stdout).toMatch(/^ {4}a +2 +1 GB +100% +50% +never +30s +50%$/m);
  expect(stdout).toMatch(/anyone +root\.a/);
  expect(stdout).toContain("fair-scheduler.xml:3: colour: Hadoop has no such element here");
  expect(stdout).toContain("Preemption is off");
});

test("with --json, a share that depends on the cluster is null until there are nodes", async () => {
  const files = { "capacity-scheduler.xml": CAPACITY.replace("queue-mappings", "queue-mapings") };
  const { queues, ignored } = JSON.parse((await config(files, "--json")).stdout);
  expect(queues).toMatchObject({
    "root.a": { leaf: true, share: null, userLimitFactor: 25 },
    "root.b": { leaf: false, share: 0.75 },
  });
  expect(ignored).toEqual(["yarn.scheduler.capacity.queue-mapings"]);
  const sized = JSON.parse((await config(files, "--json", "--nodes=2x8GB")).stdout);
  expect(sized.queues["root.a"]).toMatchObject({ share: 0.25, maxShare: 0.5 });
});

test("a file that Hadoop refuses exits 2 with its line, and no stack", async () => {
  const { exitCode, stdout, stderr } = await config({
    "capacity-scheduler.xml": capacityXml({ ...HALVES, "root.b.capacity": 40 }),
  });
  expect([exitCode, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/^[^\n]*capacity-scheduler.xml:4: .*add up to 90.*make them 100$/);
});

test("a scenario's file is shown too, without the settings that only the hadoop policy reads", async () => {
  const cwd = scratch({ "s.yaml": "scheduler: { queues: { a: { capacity: 25 }, b: {} } }" });
  const { stdout } = await usurp(["config", "s.yaml", "--json"], { cwd });
  expect(JSON.parse(stdout).queues["root.b"].share).toBe(0.75);
  expect((await usurp(["config", "s.yaml"], { cwd })).stdout).not.toContain("dead zone");
});
