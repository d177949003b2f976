/** Brings up deploy/compose.yaml itself. NODE_IMAGE and NATS_IMAGE replace its base images. */
import { chmodSync } from "node:fs";
import { execa } from "execa";
import { DockerComposeEnvironment, Wait } from "testcontainers";
import { expect, onTestFinished, test, vi } from "vitest";
import { packagePath } from "../../shared/package-path.ts";
import { scratch, usurp } from "../support/cli.ts";
import { base, CLEAN } from "../support/live.ts";

const SLOWLY = { timeout: 120_000, interval: 250 };
const docker = async (...words) => (await execa("docker", words)).stdout;

async function compose(scenario, nms) {
  const folder = scratch({ "s.yaml": JSON.stringify(scenario) });
  chmodSync(folder, 0o755);
  const started = await new DockerComposeEnvironment(packagePath("deploy"), "compose.yaml")
    .withBuild()
    .withEnvironment({
      SCENARIOS: folder,
      SCENARIO: "/scenarios/s.yaml",
      PORT: "0",
      SPEED: "5",
      UP_FLAGS: "--json",
    })
    .withClientOptions({ commandOptions: ["--scale", `nm=${nms}`] })
    .withDefaultWaitStrategy(Wait.forHealthCheck())
    .withStartupTimeout(SLOWLY.timeout)
    .up();
  onTestFinished(() => started.down({ timeout: 0 }));
  const id = (name) => started.getContainer(name).getId();
  const url = `http://127.0.0.1:${started.getContainer("up-1").getMappedPort(8088)}`;
  const status = async () => (await fetch(`${url}/usurp/status`)).json();
  return {
    id,
    url,
    folder,
    status,
    until: (expected) => expect.poll(status, SLOWLY).toMatchObject(expected),
    async verdict() {
      await docker("stop", id("up-1"));
      return JSON.parse(await docker("logs", id("up-1")));
    },
  };
}

const outcome = ({ verdict, preemption: { warned, cancelled, yielded, killed } }) => ({
  verdict,
  warned,
  cancelled,
  yielded,
  killed,
});

test("one scenario gives the same verdict and counts simulated, live and across containers", {
  timeout: 300_000,
}, async () => {
  // Long enough that a busy machine brings no failover or kill, and lets A fill the cluster first.
  const patient = { cluster: { nodes: "10x10GB", lease: "5m" }, preemption: { grace: "2m" } };
  const cluster = await compose({ ...base("checkpoint", "1m"), ...patient }, 10);
  await cluster.until({ summary: { queues: { "root.b": { usedMb: 51_200 } } } });
  const inspected = JSON.parse(await docker("inspect", ...["up-1", "nats-1", "nm-10"].map(cluster.id)));
  const published = inspected.flatMap(({ NetworkSettings }) =>
    Object.values(NetworkSettings.Ports).flatMap((ports) => ports ?? []),
  );
  expect(published).toMatchObject([{ HostIp: "127.0.0.1" }]);
  expect(await docker("exec", cluster.id("nm-10"), "id", "-un")).toBe("node");

  const expected = { verdict: "pass", warned: 50, cancelled: 0, yielded: 50, killed: 0 };
  expect(outcome(await cluster.verdict())).toEqual(expected);
  for (const command of [["sim"], ["run", "--speed", "5"]]) {
    const { stdout } = await usurp([...command, "s.yaml", "--json"], { cwd: cluster.folder });
    expect(outcome(JSON.parse(stdout))).toEqual(expected);
  }
});

test("it grows with --scale, and survives kill, pause and restart", { timeout: 300_000 }, async () => {
  const scenario = { cluster: { nodes: "3x8GB", lease: "25s", recoveryWait: "3s" } };
  const cluster = await compose(scenario, 5);
  await cluster.until({ progress: { cluster: { nodes: 5 } } });
  await usurp(["submit", "--url", cluster.url, "--tasks", "400", "--duration", "15s"]);
  const moreWorkIsDone = async () => {
    const done = async () => (await cluster.status()).progress.tasks.done;
    await expect.poll(done, SLOWLY).toBeGreaterThanOrEqual(Math.min(400, (await done()) + 45));
  };
  await moreWorkIsDone();

  const first = await vi.waitUntil(async () => (await cluster.status()).rm, SLOWLY);
  const rms = ["rm-1", "rm-2"].map(cluster.id);
  const logs = await Promise.all(rms.map((id) => docker("logs", id)));
  await docker("kill", rms[logs.findIndex((log) => log.includes(`"actor":"${first.address}"`))]);
  await expect.poll(async () => (await cluster.status()).rm?.epoch ?? 0, SLOWLY).toBeGreaterThan(first.epoch);
  await moreWorkIsDone();

  await docker("pause", cluster.id("nm-1"));
  await docker("restart", cluster.id("nats-1"), cluster.id("nm-2"));
  await moreWorkIsDone();
  await docker("unpause", cluster.id("nm-1"));

  await cluster.until({ progress: { apps: { succeeded: 1 }, cluster: { nodes: 5 } } });
  expect(await cluster.verdict()).toMatchObject({ ...CLEAN, tasks: { done: 400 } });
});
