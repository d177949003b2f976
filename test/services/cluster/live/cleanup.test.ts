import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch, usurp } from "../../../support/cli.ts";
import { PATIENTLY } from "../../../support/nats.ts";
import { descendants, stillRunning } from "../../../support/processes.ts";

/** It never ends, and has a stopped NM and a stopped outside AM that has a child of its own. */
const SCENARIO = JSON.stringify({
  until: "1h",
  cluster: { nodes: "2x4GB" },
  apps: [
    { name: "ours", tasks: [{ duration: "forever" }] },
    { name: "outside", am: { unmanaged: true, command: "sleep 1000 & kill -STOP $$" } },
  ],
  faults: [{ when: { type: "container", to: "RUNNING", am: false }, do: "pause", target: "nm" }],
});

async function started() {
  const folder = scratch({ "s.yaml": SCENARIO });
  const temporary = scratch();
  const runner = usurp(["run", "s.yaml", "--speed", "10", "--out", "run"], {
    cwd: folder,
    env: { TMPDIR: temporary },
  });
  const log = join(folder, "run/events.jsonl");
  await expect.poll(() => existsSync(log) && readFileSync(log, "utf8"), PATIENTLY).toContain('"do":"pause"');
  await expect
    .poll(() => descendants(runner.pid).filter(({ state }) => state === "T"), PATIENTLY)
    .toHaveLength(2);
  return { runner, temporary, run: join(folder, "run"), pids: descendants(runner.pid).map(({ pid }) => pid) };
}

test.for(["SIGINT", "SIGKILL"])(
  "%s leaves no process and no scratch file, and a log that can be checked",
  async (signal) => {
    const { runner, temporary, run, pids } = await started();
    runner.kill(signal);
    await runner;
    await expect.poll(() => stillRunning(pids), PATIENTLY).toEqual([]);
    expect(readdirSync(temporary)).toEqual([]);
    const summary = JSON.parse((await usurp(["check", run, "--json"])).stdout);
    expect(summary).toMatchObject({
      violations: [],
      endReason: signal === "SIGINT" ? "interrupted" : "cut-short",
    });
    expect(summary.containers.granted).toBe(2);
  },
);

test("a process that dies by no fault of the scenario ends the run with status 3, and the rest go too", async () => {
  const { runner, run, pids } = await started();
  const { pid } = JSON.parse(readFileSync(join(run, "logs/rm1.log"), "utf8").split("\n")[0]);
  expect(pids).toContain(pid);
  process.kill(pid, "SIGKILL");
  expect(await runner).toMatchObject({ exitCode: 3, stderr: expect.stringContaining(`process ${pid} `) });
  expect(stillRunning(pids)).toEqual([]);
});

test("without a nats-server it says so, and leaves no folder", async () => {
  const cwd = scratch();
  const env = { USURP_NATS_SERVER: join(cwd, "missing") };
  expect(await usurp(["run", "rebalance"], { cwd, env })).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining("USURP_NATS_SERVER names"),
  });
  expect(readdirSync(cwd)).toEqual([]);
});
