import { expect, test } from "vitest";
import { CONTENDED, HOSTILE, JSON_BODY, startCluster, workload } from "./cluster.ts";
import { fieldsOf } from "./fields.ts";
// The fields in the replies of a real Hadoop 3.4.1 ResourceManager, with apps running and ended.
import hadoop from "./fixtures/hadoop-fields.json" with { type: "json" };

const expectFieldsOf = (name, ...replies) => expect(fieldsOf(...replies)).toEqual(hadoop[name]);

test("a cluster under the capacity scheduler answers as a ResourceManager does", async () => {
  const { get, rest, newId, until, contend, url, stop } = await startCluster();
  await contend();

  expect((await get("/metrics")).clusterMetrics).toMatchObject({
    ...{ appsRunning: 2, activeNodes: 2, totalMB: 8192, allocatedMB: 8192, availableMB: 0 },
  });
  const [batch, serve] = (await get("/scheduler")).scheduler.schedulerInfo.queues.queue;
  expect(batch).toMatchObject({ queueName: "batch", capacity: 50, usedCapacity: 150, numApplications: 1 });
  expect(serve).toMatchObject({
    numApplications: 1,
    queues: { queue: [{ capacity: 100, absoluteCapacity: 50 }] },
  });
  const names = async (query) => ((await get(`/apps?${query}`)).apps.app ?? []).map(({ name }) => name);
  expect(await names("states=running,accepted")).toEqual([HOSTILE, "=1+1"]);
  expect(await names("queue=serve")).toEqual(["=1+1"]);
  expect(await names("limit=1")).toEqual([HOSTILE]);
  expect(await names("user=nobody")).toEqual([]);
  expect(await get("/nodes?states=lost")).toEqual({ nodes: {} });
  expect((await get("/nodes/n1:0")).node).toMatchObject({ nodeHostName: "n1", usedMemoryMB: 4096 });

  await until("/apps", {
    apps: { app: [{ resourceRequests: [{ resourceName: "*", numContainers: 2 }] }, {}] },
  });
  const contending = await get("/apps");
  const first = contending.apps.app[0].id;
  const killed = await rest(`/apps/${first}/state?user.name=ada`, "PUT", { state: "KILLED" });
  expect([200, 202]).toContain(killed.status);
  await until(`/apps/${first}`, {
    app: { state: "KILLED", allocatedMB: -1, diagnostics: expect.stringContaining("ada") },
  });
  expect((await rest(`/apps/${first}/state`, "PUT", { state: "KILLED" })).status).toBe(200);

  const id = await newId();
  const submitted = await rest("/apps?user.name=ada", "POST", {
    "application-id": id,
    "application-name": "by-rest",
    "application-type": "SPARK",
    "application-tags": { tag: "nightly" },
    queue: "batch",
    resource: { memory: "1024", vCores: 1 },
    "am-container-spec": workload("tasks: [{ count: 2, duration: 1s }]"),
  });
  expect([submitted.status, submitted.headers.get("Location")]).toEqual([
    202,
    `${url}/ws/v1/cluster/apps/${id}`,
  ]);
  await until(`/apps/${id}`, { app: { finalStatus: "SUCCEEDED", user: "ada", progress: 100 } });
  expect(await names("applicationTypes=spark&applicationTags=nightly")).toEqual(["by-rest"]);

  for (const name of ["info", "metrics", "scheduler", "nodes", "appstatistics"]) {
    expectFieldsOf(name, await get(`/${name}`));
  }
  expectFieldsOf("apps", contending, await get("/apps"));
  expectFieldsOf("appattempts", await get(`/apps/${id}/appattempts`));
  expectFieldsOf("new-application", await (await rest("/apps/new-application", "POST")).json());

  const metrics = await (await fetch(`${url}/metrics`)).text();
  expect(metrics).toContain('usurp_preemption_killed_total{queue="root.batch"} 2\n');
  expect(metrics).toContain('name="=1+1",queue="root.serve.web"} 2147483648\n');
  expect(await stop()).toMatchObject({
    verdict: "pass",
    jobs: { "by-rest": { tasks: { total: 2, done: 2 } } },
  });
});

test("under the fair scheduler, the queues have its fields; and a mistake gets its status and cause", async () => {
  const scheduler = { type: "fair", queues: { batch: {}, serve: { queues: { web: {} } } } };
  const { get, rest, newId, url, stop } = await startCluster({ ...CONTENDED, scheduler, apps: [] });
  expectFieldsOf("fair scheduler", await get("/scheduler"));

  const submit = async (fields) =>
    rest("/apps", "POST", { "application-id": await newId(), queue: "batch", ...fields });
  const post = (body) => fetch(`${url}/ws/v1/cluster/apps`, { method: "POST", headers: JSON_BODY, body });
  for (const [reply, status, cause] of [
    [await rest("/apps/application_1_0009"), 404, "application_1_0009"],
    [await rest("/apps/x"), 400, "x is not an id"],
    [await rest("/apps?states=asleep"), 400, "asleep is not one of NEW"],
    [await rest("/apps?limit=0"), 400, "limit"],
    [await rest("/nodes/n9"), 404, "n9"],
    [await rest("/nowhere"), 404, "nowhere"],
    [await rest("/apps/application_1_0009/state", "PUT", { state: "RUNNING" }), 400, "KILLED"],
    [await post("{"), 400, "not JSON"],
    [await post("{}"), 400, "application-id"],
    [await submit({ resource: { memory: 1_000_000 } }), 400, "the largest is 4 GB"],
    [await submit({ "am-container-spec": workload("tasks: [{ count: 1 }]") }), 400, "duration"],
    [await submit({ "am-container-spec": workload("am: { command: id }") }), 400, "tasks and onPreempt"],
    [await post(`"${"x".repeat(600_000)}"`), 413, "at most"],
    [await submit({ "am-container-spec": workload("[".repeat(10_000)) }), 400, "levels of nesting"],
    [
      await submit({ "am-container-spec": workload("tasks: { count: 1e12, duration: 1s }") }),
      400,
      "over the limit",
    ],
  ]) {
    expect([reply.status, (await reply.json()).RemoteException.message]).toEqual([
      status,
      expect.stringMatching(cause),
    ]);
  }
  expect((await stop()).verdict).toBe("pass");
});
