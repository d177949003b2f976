/** Hadoop's three protocols, against a real cluster. */
import "../../support/bundle.ts";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { StandingCluster } from "../../../services/cluster/live/standing/standing-cluster.ts";
import * as clients from "../../../services/gateway/client-service.ts";
import { serveHadoop } from "../../../services/gateway/gateway.ts";
import { containerText } from "../../../services/gateway/ids.ts";
import { AM_PROTOCOL, amMethods } from "../../../services/gateway/schema/am-protocol.ts";
import { CLIENT_PROTOCOL, clientMethods } from "../../../services/gateway/schema/client-protocol.ts";
import { NM_PROTOCOL, nmMethods } from "../../../services/gateway/schema/nm-protocol.ts";
import { delimited } from "../../../services/gateway/wire/protobuf.ts";
import { parseScenario } from "../../../shared/scenario/load.ts";
import { scratch } from "../../support/cli.ts";
import { client } from "./rpc-client.ts";

const PATIENCE = { timeout: 60_000, interval: 20 };
const GB = { memory: 1024, vcores: 1 };

async function start(allowExec = false, speed = 1) {
  const out = join(scratch(), "run");
  const scenario = parseScenario({ cluster: { nodes: "2x4GB", heartbeat: "50ms" } });
  const cluster = await StandingCluster.open(scenario, { out, allowExec, speed });
  const gateway = await serveHadoop(cluster, { folder: join(out, "hadoop"), allowExec });
  onTestFinished(async () => {
    cluster.stop();
    await cluster.finish();
    await gateway.close();
  });
  await cluster.begin();
  const site = readFileSync(join(gateway.confDir, "yarn-site.xml"), "utf8");
  const [rm, scheduler] = [...site.matchAll(/(127\.0\.0\.1):(\d+)/g)].map(([, host, port]) => ({
    host,
    port,
  }));
  const user = (name) => client(rm, CLIENT_PROTOCOL, clientMethods, name);
  return {
    out,
    cluster,
    rm,
    scheduler,
    user,
    am: (token) => client(scheduler, AM_PROTOCOL, amMethods, token),
  };
}

async function submitUnmanaged(user, more = {}) {
  const { applicationId } = await user.getNewApplication();
  await user.submitApplication({ context: { applicationId, unmanaged: true, ...more } });
  return vi.waitFor(async () => {
    const { report } = await user.getApplicationReport({ applicationId });
    expect(report.amRmToken).not.toBeNull();
    return report;
  }, PATIENCE);
}

/** Sends the request, and then heartbeats until a reply has what is wanted. */
function heartbeats(am) {
  let responseId = 0;
  return async (request, wanted) => {
    for (let body = request; ; body = {}) {
      const reply = await am.allocate({ ...body, responseId });
      responseId = reply.responseId;
      if (wanted(reply)) return reply;
      await new Promise((resolve) => setTimeout(resolve, PATIENCE.interval));
    }
  };
}

const onlyOn = (host) =>
  [host, "/default-rack", "*"].map((resourceName) => ({
    resourceName,
    capability: GB,
    numContainers: 1,
    priority: { priority: 3 },
    allocationRequestId: 9,
    relaxLocality: resourceName === host,
  }));

test("an unmanaged AM gets a container where it asks, runs it, and hears of its preemption", async () => {
  const site = await start();
  const alice = await site.user("alice");
  const { applicationId, amRmToken } = await submitUnmanaged(alice);
  const am = await site.am(amRmToken);
  await expect(am.allocate()).rejects.toThrow("yarn.exceptions.ApplicationMasterNotRegisteredException");
  expect(await am.registerApplicationMaster({ host: "here" })).toMatchObject({ queue: "root.default" });
  await expect(am.allocate({ updateRequests: [Buffer.of()] })).rejects.toThrow("usurp has no resizing");

  const beat = heartbeats(am);
  const granted = await beat({ ask: onlyOn("127.1.0.2") }, (reply) => reply.allocated.length > 0);
  const [{ id, nodeId, token }] = granted.allocated;
  expect(granted.allocated).toMatchObject([
    { nodeId: { host: "127.1.0.2" }, resource: GB, priority: { priority: 3 }, allocationRequestId: 9 },
  ]);

  const nm = await client(nodeId, NM_PROTOCOL, nmMethods, granted.nmTokens[0].token);
  const startWith = (token) =>
    nm.startContainers({ starts: [{ token, launchContext: { command: ["true"] } }] });
  await expect(startWith({ ...token, password: Buffer.alloc(32) })).rejects.toThrow("InvalidToken");
  expect(await startWith(token)).toEqual({ succeeded: [id], failed: [] });
  expect((await startWith(token)).failed).toMatchObject([
    { containerId: id, exception: { javaClass: "org.apache.hadoop.yarn.exceptions.YarnException" } },
  ]);
  expect((await nm.getContainerStatuses({ containerIds: [id] })).statuses).toMatchObject([
    { state: "RUNNING" },
  ]);

  const victims = { containerIds: [containerText(id)], contract: "negotiable", graceMs: 600_000 };
  await site.cluster.client.call("client9", "rm", "preemptContainers", victims);
  expect((await beat({}, (reply) => reply.preemption)).preemption.contract).toMatchObject({
    containers: [{ id }],
    resources: [{ request: { capability: GB, numContainers: 1 } }],
  });
  await nm.stopContainers({ containerIds: [id] });
  const { completed } = await beat({}, (reply) => reply.completed.length > 0);
  expect(completed).toMatchObject([{ containerId: id, state: "COMPLETE", exitStatus: -105 }]);

  await site.cluster.client.call("client9", "rm", "decommissionNode", { nodeId: "n1", timeoutMs: 0 });
  const unusable = (node) => node.updateType === "NODE_UNUSABLE";
  const { updatedNodes } = await beat({}, (reply) => reply.updatedNodes.some(unusable));
  expect(updatedNodes).toMatchObject([{ nodeId: { host: "127.1.0.1" }, state: "DECOMMISSIONED" }]);

  await am.finishApplicationMaster({ finalStatus: "FAILED", diagnostics: "gave up" });
  const report = async () => (await alice.getApplicationReport({ applicationId })).report;
  await expect
    .poll(report, PATIENCE)
    .toMatchObject({ state: "FINISHED", finalStatus: "FAILED", host: "here" });
  const { usage } = await report();
  expect(usage.memorySeconds).toBeGreaterThan(0);
  expect(usage.seconds).toContainEqual({ key: "memory-mb", value: usage.memorySeconds });
});

test("at any speed, an app's resource seconds agree with its timestamps", async () => {
  const { cluster, user } = await start(false, 10);
  await cluster.apps.submitAll(
    parseScenario({ cluster: { nodes: 1 }, apps: { tasks: { duration: "5s" } } }).apps,
  );
  const alice = await user("alice");
  const reports = async () => (await alice.getApplications({})).reports;
  await expect.poll(reports, PATIENCE).toMatchObject([{ state: "FINISHED" }]);
  const [{ usage, submittedAt, finishedAt }] = await reports();
  // One task, and the AM beside it.
  expect(usage.memorySeconds).toBeGreaterThanOrEqual(GB.memory);
  expect(usage.memorySeconds).toBeLessThanOrEqual((2 * GB.memory * (finishedAt - submittedAt)) / 1000 + 1);
});

test("a token opens only what it was issued for", async () => {
  const site = await start();
  const [alice, bob] = [await site.user("alice"), await site.user("bob")];
  const [first, second] = [await submitUnmanaged(alice), await submitUnmanaged(bob)];
  const { applicationId } = first;
  expect((await bob.getApplicationReport({ applicationId })).report.amRmToken).toBeNull();
  await expect(site.am({ ...second.amRmToken, identifier: first.amRmToken.identifier })).rejects.toThrow(
    "InvalidToken",
  );
  await expect((await site.am("alice")).allocate()).rejects.toThrow("needs its attempt's AMRMToken");

  const am = await site.am(first.amRmToken);
  await am.registerApplicationMaster();
  const beat = heartbeats(am);
  const grantOn = (host) => beat({ ask: onlyOn(host) }, (reply) => reply.allocated.length > 0);
  const [[one], [two]] = [(await grantOn("127.1.0.1")).nmTokens, (await grantOn("127.1.0.2")).nmTokens];
  await expect(client(two.nodeId, NM_PROTOCOL, nmMethods, one.token)).rejects.toThrow("InvalidToken");
  await expect(client(one.nodeId, NM_PROTOCOL, nmMethods, first.amRmToken)).rejects.toThrow("InvalidToken");
  await expect(site.am(one.token)).rejects.toThrow("InvalidToken");
});

test("lists are filtered, and mistakes come back as YARN's exceptions", async () => {
  const site = await start();
  const [alice, bob] = [await site.user("alice"), await site.user("bob")];
  await submitUnmanaged(alice, { name: "a", applicationType: "SPARK", tags: ["nightly"] });
  await submitUnmanaged(bob, { name: "b" });
  const names = async (filter) => (await bob.getApplications(filter)).reports.map(({ name }) => name).join();
  expect(await names({ queues: ["default"], startedFrom: 1 })).toBe("a,b");
  for (const filter of [{ types: ["spark"] }, { tags: ["Nightly"] }, { users: ["alice"] }, { limit: 1 }]) {
    expect(await names(filter)).toBe("a");
  }
  for (const filter of [{ scope: "OWN" }, { name: "b" }]) expect(await names(filter)).toBe("b");
  for (const filter of [{ states: ["KILLED"] }, { finishedFrom: 1 }, { queues: ["other"] }]) {
    expect(await names(filter)).toBe("");
  }

  const { applicationId } = await bob.getNewApplication();
  const submit = (context) => bob.submitApplication({ context: { applicationId, ...context } });
  await expect(bob.getApplicationReport({ applicationId })).rejects.toThrow("ApplicationNotFoundException");
  await expect(bob.getApplicationReport({ applicationId: { id: -1 } })).rejects.toThrow("YarnException");
  await expect(submit({})).rejects.toThrow("InvalidResourceRequestException");
  await expect(submit({ resource: GB, amLaunchContext: { tokens: Buffer.from("junk") } })).rejects.toThrow(
    "writeTokenStorageToStream",
  );
});

test("a damaged request, to any of the protocols, gets an answer and harms nobody else", async () => {
  const site = await start();
  const alice = await site.user("alice");
  const { applicationId, amRmToken } = await submitUnmanaged(alice);
  const am = await site.am(amRmToken);
  await am.registerApplicationMaster();
  const { allocated, nmTokens } = await heartbeats(am)(
    { ask: onlyOn("127.1.0.1") },
    (reply) => reply.allocated[0],
  );
  const [{ id, nodeId, token }] = allocated;
  const launchContext = {
    command: ["true"],
    environment: [{ key: "A", value: "$B" }],
    localResources: [{ key: "a", value: { url: { scheme: "file", file: "/a" } } }],
  };
  const context = {
    applicationId: { ...applicationId, id: 99 },
    resource: GB,
    amLaunchContext: launchContext,
  };
  const asClient = [site.rm, CLIENT_PROTOCOL, clientMethods, "mallory"];
  const asAm = [site.scheduler, AM_PROTOCOL, amMethods, amRmToken];
  const atNm = [nodeId, NM_PROTOCOL, nmMethods, nmTokens[0].token];
  const requests = fc.constantFrom(
    [asClient, "submitApplication", { context }],
    [asClient, "getApplications", { states: ["RUNNING"], limit: 5, queues: ["default"] }],
    [asClient, "getApplicationAttemptReport", { attemptId: id.attemptId }],
    [asClient, "getQueueInfo", { name: "root", includeApplications: true, includeChildren: true }],
    [asAm, "allocate", { responseId: 1, ask: onlyOn("127.1.0.2"), release: [id], progress: 0.5 }],
    [atNm, "startContainers", { starts: [{ token, launchContext }] }],
    [atNm, "getContainerStatuses", { containerIds: [id] }],
  );
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
  const answered = fc.asyncProperty(
    requests,
    damage,
    async ([[server, protocol, methods, who], name, body], changes) => {
      const bytes = methods[name].request.encode(body);
      for (const [at, value] of changes) bytes[at % bytes.length] = value;
      const damaged = { ...methods[name], request: { encodeDelimited: () => delimited(bytes) } };
      const caller = await client(server, protocol, { [name]: damaged }, who);
      await caller[name]().catch((error) => expect(error.status, error.message).toMatch(/ERROR|FATAL/));
      caller.socket.destroy();
    },
  );
  await fc.assert(answered, { seed: 7, numRuns: 150 });
  expect((await alice.getApplicationReport({ applicationId })).report.state).toBe("RUNNING");
  expect(site.cluster.summary().violations).toEqual([]);
});

test("when no command is run, the client that waits for its AM is told why", async () => {
  const alice = await (await start()).user("alice");
  const { applicationId } = await alice.getNewApplication();
  await alice.submitApplication({
    context: { applicationId, resource: GB, amLaunchContext: { command: ["true"] } },
  });
  expect((await alice.getApplicationReport({ applicationId })).report).toMatchObject({
    state: "ACCEPTED",
    diagnostics: expect.stringContaining("--allow-exec"),
  });
  expect((await submitUnmanaged(alice)).diagnostics).toBe("");
});

test("nothing is kept of an app that has ended, even if it is submitted again", async () => {
  const clientService = vi.spyOn(clients, "clientService");
  const alice = await (await start()).user("alice");
  const [{ idleApps }] = clientService.mock.lastCall;
  const { applicationId } = await alice.getNewApplication();
  const context = { applicationId, resource: GB, amLaunchContext: { command: ["true"] } };
  await alice.submitApplication({ context });
  expect(idleApps.size).toBe(1);
  await alice.forceKillApplication({ applicationId });
  await expect.poll(() => idleApps.size, PATIENCE).toBe(0);
  await alice.submitApplication({ context });
  expect(idleApps.size).toBe(0);
});

test("the configuration leaves no address at its default, where a real RM may listen", async () => {
  const { out, rm } = await start();
  const site = readFileSync(join(out, "hadoop/conf/yarn-site.xml"), "utf8");
  for (const name of ["admin", "webapp"]) {
    expect(site).toContain(`.${name}.address</name><value>${rm.host}:${rm.port}<`);
  }
});

test("when commands run, only whoever can read the private folder is served", async () => {
  const site = await start(true);
  await expect((await site.user("alice")).getNewApplication()).rejects.toThrow("AccessControlException");
  expect(statSync(join(site.out, "hadoop")).mode & 0o777).toBe(0o700);
  expect(statSync(join(site.out, "hadoop/client.token")).mode & 0o777).toBe(0o600);
});
