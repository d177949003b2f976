import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { NatsClient } from "../../../../shared/runtime/nats/client.ts";
import { Subjects } from "../../../../shared/runtime/nats/subjects.ts";
import { BIN, scratch } from "../../../support/cli.ts";
import { CLEAN, runLive } from "../../../support/live.ts";
import { connection, natsServer } from "../../../support/nats.ts";

const server = await natsServer();
const cluster = { nodes: "2x8GB" };

test("commands run as AMs, are recorded and faulted at our edge, and come back after a kill", async () => {
  const { summary, of } = await runLive(
    {
      cluster,
      apps: [
        { count: 2, am: { command: [process.execPath, BIN, "am"] }, tasks: [{ count: 3, duration: "5s" }] },
      ],
      faults: [
        { at: 0, do: "network", target: "am", duplicate: 1 },
        { when: { type: "container", to: "RUNNING", am: false, name: "app" }, do: "kill", target: "am:app" },
      ],
    },
    { speed: 5 },
  );
  expect(summary).toMatchObject({ ...CLEAN, apps: { succeeded: 2 }, jobs: { app: { attempts: 2 } } });
  expect(new Set(of("message").map(({ kind, fate }) => `${kind} ${fate}`))).toEqual(
    new Set(["request duplicated", "reply duplicated"]),
  );
  expect(of("fault").find((fault) => fault.do === "kill").pid).toBeGreaterThan(0);
});

test("a command that does not exist fails its app, and its log says why", async () => {
  const out = scratch();
  const apps = [{ maxAttempts: 1, am: { command: ["no-such-am"] } }];
  const { summary, of } = await runLive({ cluster, apps }, { speed: 10, inProcess: true, out });
  expect(summary.apps).toMatchObject({ failed: 1 });
  const { app, exit } = of("attempt").at(-1);
  expect(exit).toBe(127);
  const log = join(out, "logs", `${app.replace("application", "appattempt")}_000001.log`);
  expect(readFileSync(log, "utf8")).toContain("cannot start no-such-am");
});

test("a command that arrives over the network is never run", async () => {
  const marker = join(scratch(), "ran");
  const client = new NatsClient(await connection(server.access), new Subjects("commands"));
  const job = {
    name: "stranger",
    onPreempt: "ignore",
    heartbeatMs: 1000,
    submittedMs: 0,
    tasks: [],
    racks: {},
  };
  const over = new AbortController();
  let running = 0;
  const run = runLive(
    { cluster, until: "1h" },
    {
      ...{ nats: server.access, cluster: "commands", speed: 10, inProcess: true, signal: over.signal },
      onEvent: ({ type, to }) =>
        type === "container" && to !== "ALLOCATED" && to !== "ACQUIRED" && ++running >= 3 && over.abort(),
    },
  );
  for (const environment of [{}, { USURP_JOB: JSON.stringify(job) }]) {
    const { applicationId } = (await client.call("client2", "rm", "getNewApplication", {})).body;
    const work = { kind: "command", command: `touch ${marker}`, environment, files: [] };
    const am = { resource: { memory: 1024, vcores: 1 }, work };
    const submission = { applicationId, applicationName: job.name, user: "u", queue: "default", am };
    expect((await client.call("client2", "rm", "submitApplication", submission)).body.state).toBe("ACCEPTED");
  }
  expect((await run).of("process").filter(({ state }) => state === "started").length).toBeGreaterThan(1);
  expect(() => readFileSync(marker)).toThrow("ENOENT");
});
