import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratch } from "../support/cli.ts";
import { distributedShell, politeClient, waitFor } from "./java.ts";
import { up } from "./up.ts";

const SCENARIO = { cluster: { nodes: "2x2GB", heartbeat: "200ms" } };

describe("DistributedShell", () => {
  test("runs its containers to success", async () => {
    const cluster = await up(SCENARIO, "--allow-exec");
    const input = join(scratch({ "input.txt": "shipped" }), "input.txt");
    const command = "echo $(cat input.txt) $WORD on $NM_HOST";
    const client = await cluster.run(
      distributedShell(5, command, "-shell_env", "WORD=here", "-localize_files", input),
    );
    expect(client.all).toMatch("Application completed successfully");
    expect(cluster.logs("stdout").match(/^shipped here on 127\.1\.0\.[12]$/gm)).toHaveLength(5);
    expect(await cluster.stop()).toMatchObject({ verdict: "pass", apps: { succeeded: 1 } });
  });

  test("hears a container's real exit code", async () => {
    const cluster = await up(SCENARIO, "--allow-exec");
    expect((await cluster.run(distributedShell(1, "exit 42"))).exitCode).toBe(2);
    expect(cluster.logs("AppMaster.stderr")).toMatch("exitStatus=42");
  });

  test("is never run without --allow-exec", async () => {
    const cluster = await up(SCENARIO);
    cluster.run(distributedShell(1, "true"));
    await cluster.seen({ type: "container", am: true, to: "RUNNING" });
    await cluster.usurp("fault", "killApp", "am:DistributedShell");
    await cluster.seen({ type: "process", state: "exited" });
    expect(existsSync(join(cluster.confDir, "../../containers"))).toBe(false);
  });
});

test("an AM on AMRMClientAsync hears both kinds of notice, and outlives its own preemption", async () => {
  const cluster = await up(SCENARIO, "--allow-exec");
  const done = join(scratch(), "done");
  const client = cluster.run(await politeClient(2, waitFor(done)));
  const running = (count) => cluster.seen({ type: "container", am: false, to: "RUNNING" }, count);
  await running(2);
  await cluster.usurp("fault", "preempt", "am:polite", "contract=strict", "grace=1m");
  await running(3);
  await cluster.usurp("fault", "preempt", "am:polite", "contract=negotiable", "grace=1m");
  await running(4);
  await cluster.usurp("fault", "preempt", "am:polite", "am=true", "grace=0s");
  await cluster.seen({ type: "attempt", attempt: 2, state: "RUNNING" });
  writeFileSync(done, "");

  expect((await client).all).toMatch("SUCCEEDED");
  expect(cluster.logs("stdout")).toMatch(/on a strict notice\n.*on a negotiable notice\n$/);
  expect(await running(4)).toHaveLength(4);
  expect(await cluster.stop()).toMatchObject({ verdict: "pass", preemption: { yielded: 2, killed: 1 } });
});
