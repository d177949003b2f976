import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ask } from "../../../../shared/runtime/nats/service.ts";
import { scratch, usurp } from "../../../support/cli.ts";
import { CLEAN } from "../../../support/live.ts";
import { connection, natsServer, PATIENTLY } from "../../../support/nats.ts";
import { listenTo, startUp } from "../../../support/up.ts";

const server = await natsServer();
const { url, user, password } = server.access;
const env = { NATS_URL: url, NATS_USER: user, NATS_PASSWORD: password };
const NATS_FLAGS = ["--nats", url, "--user", user, "--password", password];

const until = (cluster, expected) => expect.poll(cluster.status, PATIENTLY).toMatchObject(expected);

test("apps are submitted, faults injected and nodes joined while the cluster stays up", async () => {
  const cluster = await startUp({ until: "1s", cluster: { nodes: "2x4GB" } }, ["--speed", "10"]);
  const submitted = await cluster.ask("submit", "--name", "etl", "--tasks", "9", "--duration", "forever");
  expect(submitted.stdout).toMatch(/etl +application_\d+_0001 +accepted/);
  await until(cluster, { progress: { containers: { live: 8 } } });

  const natsUrl = join(cluster.cwd, "run/nats.url");
  expect(statSync(natsUrl).mode & 0o077).toBe(0);
  const nm = usurp(["nm", "--name", "big", "--memory", "16GB"], {
    env: { NATS_URL: readFileSync(natsUrl, "utf8") },
  });
  await until(cluster, { progress: { containers: { live: 10 }, cluster: { nodes: 3, memoryMb: 24_576 } } });

  nm.kill("SIGTERM");
  expect((await nm).exitCode).toBe(0);
  await until(cluster, { progress: { cluster: { nodes: 2 } } });

  expect((await cluster.ask("fault", "kill", "rm", "restartAfter=1s")).exitCode).toBe(0);
  await until(cluster, { rm: { epoch: 1 }, progress: { containers: { live: 8 } } });
  const status = async () => (await cluster.ask("status")).stdout;
  await expect.poll(status, PATIENTLY).toContain("rm1 is active in epoch 1; 2 nodes");

  writeFileSync(join(cluster.cwd, "bad.yaml"), "apps:\n  - name: a\n    am: { command: [touch, ran] }\n");
  expect((await cluster.ask("fault", "killApp", "am:etl")).exitCode).toBe(0);
  await until(cluster, { progress: { apps: { killed: 1 } } });

  const mistakes = {
    "fault kill nm:n9": "there is no nm:n9",
    "fault pause rm for=5": "a duration such as 15s",
    "submit bad.yaml": "bad.yaml:3: apps[0].am: a command cannot be submitted",
  };
  for (const [words, advice] of Object.entries(mistakes)) {
    expect(await cluster.ask(...words.split(" "))).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(advice),
    });
  }
  const command = await fetch(new URL("/usurp/apps", cluster.url), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ apps: [{ am: { command: ["true"] } }] }),
  });
  expect(command.status).toBe(400);
  expect(await cluster.ask("submit", "--queue", "nowhere")).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("refused"),
  });
  expect(await cluster.stop()).toMatchObject({ ...CLEAN, mode: "up", apps: { submitted: 2, failed: 1 } });
});

test("a fault waits for an app that is submitted later, and the run can be checked again", async () => {
  const faults = [
    { when: { type: "app", name: "late", state: "RUNNING" }, do: "killApp", target: "am:late" },
  ];
  const cluster = await startUp({ cluster: { nodes: "2x4GB" }, apps: [{}], faults }, ["--speed", "10"]);
  await cluster.ask("submit", "--name", "late", "--duration", "forever");
  await until(cluster, { progress: { apps: { killed: 1 } } });
  expect(await cluster.stop()).toMatchObject({ ...CLEAN, jobs: { late: { state: "KILLED" } } });
  expect((await usurp(["check", "run"], { cwd: cluster.cwd })).exitCode).toBe(0);
});

test("an app outlives its AM host's leaving, and a fault tells namesakes apart by id", async () => {
  const cluster = await startUp({ cluster: { nodes: "2x4GB" } }, ["--speed", "10"]);
  const host = usurp(["am", "--host"], {
    all: true,
    env: { NATS_URL: readFileSync(join(cluster.cwd, "run/nats.url"), "utf8") },
  });
  await listenTo(host.all).says("joined");
  const submit = async () =>
    JSON.parse((await cluster.ask("submit", "--duration", "forever", "--json")).stdout).apps[0].app;
  const ids = [await submit(), await submit()];
  await until(cluster, { progress: { containers: { live: 4 } } });
  host.kill("SIGTERM");
  const running = { state: "RUNNING", attempts: 2 };
  await until(cluster, { summary: { jobs: { app: running, "app#2": running } } });

  expect(await cluster.ask("fault", "killApp", "am:app")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`am:${ids[0]}, am:${ids[1]}`),
  });
  await cluster.ask("fault", "killApp", `am:${ids[0]}`);
  await until(cluster, { summary: { jobs: { app: { state: "KILLED" }, "app#2": running } } });
  expect(await cluster.stop()).toMatchObject(CLEAN);
});

test("a task gets the host that it requires, whatever its name and however late it came", async () => {
  const nodes = [{ name: "__proto__", memory: "4GB", rack: "/r1" }];
  const cluster = await startUp({ policy: "hadoop", cluster: { nodes } }, ["--speed", "10"]);
  await cluster.ask("fault", "add", "nodes=[{ name: late, memory: 4GB, rack: /r2 }]");
  await until(cluster, { progress: { cluster: { nodes: 2 } } });
  const tasks = ["__proto__", "late"].map((host) => ({ duration: "1s", require: [host] }));
  writeFileSync(join(cluster.cwd, "apps.yaml"), JSON.stringify({ apps: [{ tasks }] }));
  await cluster.ask("submit", "apps.yaml");
  await until(cluster, { progress: { apps: { succeeded: 1 } } });
  expect(await cluster.stop()).toMatchObject({ ...CLEAN, tasks: { done: 2 } });
});

test("nodes keep the scenario's order, and a vast body is refused before it is sent", async () => {
  const nodes = [
    { count: 11, memory: "4GB" },
    { count: 1, memory: "64GB" },
  ];
  const cluster = await startUp({ cluster: { nodes } }, ["--speed", "10"]);
  await until(cluster, { progress: { cluster: { nodes: 12 } } });
  expect((await cluster.ask("fault", "add", "nodes=1")).exitCode).toBe(0);
  await until(cluster, { progress: { cluster: { nodes: 13, memoryMb: (44 + 128) * 1024 } } });
  const listed = (await (await fetch(new URL("/ws/v1/cluster/nodes", cluster.url))).json()).nodes.node;
  expect(listed.map(({ nodeHostName }) => nodeHostName)).toEqual(listed.map((_, index) => `n${index + 1}`));

  const headers = { "content-type": "application/json", "content-length": 1e10 };
  const vast = request(new URL("/usurp/apps", cluster.url), { method: "POST", headers });
  vast.write("{");
  const [reply] = await once(vast, "response");
  expect([reply.statusCode, reply.headers.connection]).toEqual([413, "close"]);
  vast.on("error", () => {}).destroy();
  expect(await cluster.stop()).toMatchObject(CLEAN);
});

test("roles that join from outside run the scenario, through a SIGKILL of each and nonsense on every subject", async () => {
  const scenario = {
    cluster: { nodes: "3x4GB", recoveryWait: "3s" },
    apps: [{ maxAttempts: 9, tasks: [{ count: 40, duration: "10s" }] }],
  };
  const start = (words) => usurp([...words.split(" "), "--name", words], { env });
  const roles = ["rm", "nm --count 2", "am --host"].map((words) => ({ words, process: start(words) }));
  const cluster = await startUp(scenario, ["--remote", "--speed", "10", ...NATS_FLAGS]);
  await until(cluster, { rm: null, vacant: { rms: 0, nodes: 1 } });
  const twin = await usurp(["up", "--port", "0", ...NATS_FLAGS], { cwd: scratch() });
  expect(twin).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("already up") });
  const refusals = [
    ["rm", "--name", "second"],
    ["nm", "--count", "3", "--name", "nm --count 2"],
  ];
  expect(await Promise.all(refusals.map((words) => usurp(words, { env })))).toMatchObject([
    { exitCode: 2, stderr: expect.stringContaining("To take its place, give --name rm.") },
    { exitCode: 2, stderr: expect.stringContaining("has joined before as 2 nodes") },
  ]);
  start("nm");
  await cluster.says(/waiting for 1 node to join.*all have joined/s);

  const stranger = await connection(server.access);
  const { streams } = await stranger.jetstreamManager();
  const feeds = (await streams.list().next()).filter(({ config }) => /spool|orders/.test(config.name));
  for (const subject of [
    "usurp-join.main",
    ...feeds.map(({ config }) => config.subjects[0].replace(">", "piece")),
  ]) {
    for (const nonsense of ["\u0001", "nonsense", ""]) await stranger.request(subject, nonsense, PATIENTLY);
  }
  const older = { name: "old", id: crypto.randomUUID(), wants: { role: "am" }, version: "0.0.1" };
  expect((await ask(stranger, "usurp-join.main", older)).refusal).toContain("this is 0.0.1");

  for (const [index, { words, process }] of roles.entries()) {
    await expect
      .poll(async () => (await cluster.status()).progress.tasks.done, PATIENTLY)
      .toBeGreaterThan(8 * index);
    process.kill("SIGKILL");
    await process;
    start(words);
  }
  await until(cluster, { progress: { apps: { succeeded: 1 } } });
  expect(await cluster.stop()).toMatchObject({ ...CLEAN, tasks: { done: 40 } });
  const log = readFileSync(join(cluster.cwd, "run/events.jsonl"), "utf8");
  expect(log.match(/(?<="do":"restart","target":")[a-z]+/g)).toEqual(["rm", "nm", "nm"]);
});

test("Ctrl-C does not wait for roles that have just been killed", async () => {
  const flags = ["--cluster", "bereft"];
  const roles = ["rm", "nm", "nm"].map((role, index) =>
    usurp([role, "--name", `r${index}`, ...flags], { env }),
  );
  const scenario = { cluster: { nodes: "2x4GB" }, apps: [{ tasks: [{ duration: "forever" }] }] };
  const cluster = await startUp(scenario, ["--remote", "--speed", "10", ...flags, ...NATS_FLAGS]);
  await until(cluster, { progress: { containers: { live: 2 } } });
  for (const role of roles.slice(0, 2)) role.kill("SIGKILL");
  const startedMs = performance.now();
  expect(await cluster.stop()).toMatchObject({ violations: [], missing: [] });
  expect(performance.now() - startedMs).toBeLessThan(5000);
  const log = readFileSync(join(cluster.cwd, "run/events.jsonl"), "utf8");
  expect(log.match(/(?<="do":"kill","target":")[a-z]+/g).sort()).toEqual(["nm", "rm"]);
});

test("the log rotates behind a snapshot, from which a check reaches the same figures", async () => {
  const scenario = { cluster: { nodes: "2x50GB" }, apps: [{ tasks: [{ count: 600, duration: "1s" }] }] };
  const cluster = await startUp(scenario, ["--speed", "10", "--rotate-mb", "0.2"]);
  await until(cluster, { progress: { apps: { succeeded: 1 } } });
  const summary = await cluster.stop();
  expect(summary).toMatchObject({ ...CLEAN, tasks: { done: 600 } });
  expect(readFileSync(join(cluster.cwd, "run/events.jsonl"), "utf8").includes('"type":"start"')).toBe(false);
  expect(JSON.parse((await usurp(["check", "run", "--json"], { cwd: cluster.cwd })).stdout)).toEqual(summary);
});

test("a port in use leaves no folder, and with nothing up, status says how to start it", async () => {
  const cluster = await startUp({ cluster: { nodes: "1x4GB" } });
  const taken = await usurp(["up", "--port", new URL(cluster.url).port, "--out", "second"], {
    cwd: cluster.cwd,
  });
  expect(taken.exitCode).toBeGreaterThan(1);
  expect(() => statSync(join(cluster.cwd, "second"))).toThrow("ENOENT");
  await cluster.stop();
  expect(await cluster.ask("status")).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining("usurp up"),
  });
});
