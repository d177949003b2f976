import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch, usurp } from "../../support/cli.ts";
import { PATIENTLY } from "../../support/nats.ts";

const SCENARIO = {
  name: "takeback",
  until: "2m",
  cluster: { nodes: "2x4GB" },
  scheduler: { queues: { a: {}, b: {} } },
  apps: [
    {
      name: "etl\u202e",
      queue: "a",
      am: { unmanaged: true, onPreempt: "ignore" },
      tasks: [{ count: 8, duration: "1h" }],
    },
    { name: "shop", queue: "b", at: "30s", am: { unmanaged: true }, tasks: [{ count: 4, duration: "1h" }] },
  ],
};

const folderWith = (scenario = {}) => scratch({ "s.yaml": JSON.stringify({ ...SCENARIO, ...scenario }) });

test("the summary says who lost what to whom, and the commands that it suggests work", async () => {
  const cwd = folderWith();
  const { exitCode, stdout } = await usurp(["sim", "s.yaml", "--set", "policy=planned", "--out", "run"], {
    cwd,
  });
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^PASS {2}takeback/);
  expect(stdout).toMatch(/4 warned: 0 yielded, 4 killed/);
  expect(stdout).toMatch(/root\.a +root\.b +4 GB +- +4\n/);
  expect(stdout).toMatch(/root\.b +4 GB +4 GB +\d\d(\.\d)?s /);
  expect(stdout).toContain("etl\\u202e");
  expect(stdout).not.toContain("\x1b");
  expect(stdout).not.toContain("PASS says little");
  const suggested = [...stdout.matchAll(/^ {2}\S+\/usurp\.js (.*?) +#/gm)].map(([, line]) => line.split(" "));
  expect(suggested.map(([command]) => command)).toEqual(["report", "explain", "compare"]);
  for (const words of suggested) expect(await usurp(words, { cwd })).toMatchObject({ exitCode: 0 });
  expect(existsSync(join(cwd, "run/report.html"))).toBe(true);
});

test("a missed expectation exits 1, and --json prints the summary alone", async () => {
  const cwd = folderWith({ expect: { preemption: { killed: 0 } } });
  const { exitCode, stdout, stderr } = await usurp(["sim", "s.yaml", "--json"], { cwd });
  expect([exitCode, JSON.parse(stdout).verdict, stderr]).toEqual([1, "fail", ""]);
});

test.each([
  ["an ACL", { root: { submitters: { users: ["ada"] } } }, "may not submit"],
  ["a largest container", { queueDefaults: { maxAllocation: "1GB" } }, "2 GB|2048 MB"],
  ["a limit on running apps", { queueDefaults: { maxRunningApps: 0 } }, "running"],
])("a pass in which %s bars every app says that nothing was done, and why", async (_, scheduler, why) => {
  const apps = [{ tasks: [{ memory: "2GB", duration: "1s" }] }];
  const { exitCode, stdout } = await usurp(["sim", "s.yaml"], { cwd: folderWith({ scheduler, apps }) });
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(new RegExp(`No app got any work done.*\\nApps\\n.*(${why})`, "s"));
});

test("a closed pipe costs neither an error nor the exit status", async () => {
  const child = usurp(["sim", "s.yaml"], { cwd: folderWith({ expect: { preemption: { killed: 0 } } }) });
  child.stdout.destroy();
  expect(await child).toMatchObject({ exitCode: 1, stderr: "" });
});

test("Ctrl-C ends a simulation with exit 3, and its log can be checked", async () => {
  const cwd = folderWith({
    until: "never",
    apps: [{ queue: "a", tasks: [{ count: 5_000_000, duration: "1s" }] }],
  });
  const child = usurp(["sim", "s.yaml", "--out", "run", "--json"], { cwd });
  await expect.poll(() => existsSync(join(cwd, "run/events.jsonl")), PATIENTLY).toBe(true);
  child.kill("SIGINT");
  const { exitCode, stdout } = await child;
  expect([exitCode, JSON.parse(stdout).endReason]).toEqual([3, "interrupted"]);
  const checked = await usurp(["check", "run", "--json"], { cwd });
  expect(JSON.parse(checked.stdout)).toMatchObject({ endReason: "interrupted", violations: [] });
});

test("--version and --help exit 0, and no command at all is a usage error", async () => {
  expect(await usurp(["--version"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^\d+\.\d+\.\d+$/),
  });
  expect(await usurp(["sim", "--help"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("Examples:"),
  });
  expect(await usurp([])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("Usage:") });
});

test("every --trace is replayed, and the suggested commands keep them all", async () => {
  const cwd = scratch({ "a.tsv": "first\t1\t1\t1\t0\t0\n", "b.tsv": "second\t2\t1\t1\t0\t0\n" });
  const { stdout } = await usurp(["sim", "--trace", "a.tsv", "--trace", "b.tsv", "--nodes", "2"], { cwd });
  expect(stdout).toMatch(/first +succeeded.*second +succeeded.*--trace a\.tsv --trace b\.tsv/s);
});
