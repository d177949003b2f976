import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { scratch } from "../support/cli.ts";
import { sparkPi } from "./java.ts";
import { PATIENCE, up } from "./up.ts";

/** Spark's AM and two executors fill it, and only the AM's share is guaranteed. */
const SCENARIO = {
  cluster: { nodes: "3x1GB", heartbeat: "200ms", rms: 2, lease: "3s", recoveryWait: "1s" },
  scheduler: { queues: { default: { capacity: 1, maxAmShare: 1 }, urgent: { capacity: 99, maxAmShare: 1 } } },
  preemption: { interval: "500ms", grace: "1s" },
};

test.each(["client", "cluster"])(
  "in %s mode, Spark finds pi though it is preempted and the RM fails over",
  { timeout: 600_000 },
  async (mode) => {
    const cluster = await up(SCENARIO, "--allow-exec");
    const gate = join(scratch(), "gate");
    const client = cluster.run(sparkPi(mode, gate));
    const executors = (count) =>
      cluster.seen({ type: "container", name: "PythonPi", am: false, to: "RUNNING" }, count);
    await executors(2);
    await vi.waitFor(() => expect(cluster.logs("stderr")).toMatch("Running task"), PATIENCE);

    await cluster.usurp("submit", "--queue", "urgent", "--tasks", "1", "--duration", "1s");
    await executors(4);
    await cluster.usurp("fault", "kill", "rm");
    await cluster.seen({ type: "app", name: "PythonPi", state: "RUNNING" }, 2);
    writeFileSync(gate, "");

    const { all, exitCode } = await client;
    const logs = all + cluster.logs("stderr") + cluster.logs("stdout");
    expect(exitCode, all).toBe(0);
    expect(logs).toMatch(/Container container_\S+ on host: \S+ was preempted/);
    expect(logs).toMatch("ApplicationMaster is out of sync with ResourceManager");
    expect(logs).toMatch(/Pi is roughly 3\.1[2-6]/);
    expect(await cluster.stop()).toMatchObject({
      verdict: "pass",
      apps: { succeeded: 2 },
      jobs: { PythonPi: { attempts: 1, preemption: { killed: 2 } } },
    });
  },
);
