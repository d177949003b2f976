/** Clients that call faster than a cluster can answer. Each is turned away, and the cluster carries on. */
import { expect, test } from "vitest";
import { paced } from "../../../../services/cluster/live/standing/paced-client.ts";
import { clientService } from "../../../../services/gateway/client-service.ts";
import { errorReply } from "../../../../services/web/rest/rest-error.ts";
import { restRoutes } from "../../../../services/web/rest/routes.ts";
import { CLEAN } from "../../../support/live.ts";
import { PATIENTLY } from "../../../support/nats.ts";
import { startUp } from "../../../support/up.ts";

/** A cluster whose RM answers only when the test says so. */
function slowCluster() {
  const unanswered = [];
  const client = paced({ call: (from) => new Promise((answer) => unanswered.push({ from, answer })) });
  const flood = (from) => Array.from({ length: 1000 }, () => client.call(from, "rm", "getCluster", {}));
  return { cluster: { client }, unanswered, flood };
}

test("the RM gets eight calls of a flood at a time, and another caller's at once", async () => {
  const { cluster, unanswered, flood } = slowCluster();
  const calls = flood("clientweb");
  cluster.client.call("clientstatus", "rm", "getCluster", {});
  expect(unanswered.map(({ from }) => from)).toEqual([...Array(8).fill("clientweb"), "clientstatus"]);

  unanswered.pop();
  for (const [index, call] of calls.entries()) {
    unanswered.shift().answer(index);
    expect(await call).toBe(index);
    expect(unanswered.length).toBeLessThanOrEqual(8);
  }
  flood("clientweb");
  expect(unanswered).toHaveLength(8);
});

test("past 1,000 waiting calls, REST and the gateway each say so in their own way", async () => {
  const { cluster, flood } = slowCluster();
  const message = expect.stringContaining("over the limit of 1,000 calls that wait for the RM");
  flood("clientweb");
  const reply = await restRoutes(cluster).onError(errorReply).request("/metrics");
  expect([reply.status, await reply.json()]).toMatchObject([429, { RemoteException: { message } }]);

  flood("client-hadoop");
  await expect(clientService({ cluster }).methods.getClusterMetrics(Buffer.of(), {})).rejects.toMatchObject({
    javaClass: "org.apache.hadoop.ipc.RetriableException",
    message,
  });
});

test("apps and network faults cannot pile up without end, and each that is over makes room", async () => {
  const cluster = await startUp({ cluster: { nodes: "2x4GB" } }, ["--speed", "10"]);
  const post = async (path, body) => {
    const request = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    return (await fetch(new URL(`/usurp/${path}`, cluster.url), request)).status;
  };
  expect(await post("apps", { apps: [{ count: 49_999, at: "100h" }] })).toBe(200);
  expect(await post("apps", { apps: [{ count: 2 }] })).toBe(429);
  for (const name of ["first", "second"]) expect(await post("apps", { apps: [{ name }] })).toBe(200);

  const fault = { do: "network", call: "refreshQueues", delay: "1s" };
  for (let count = 0; count < 199; count++) expect(await post("faults", fault)).toBe(200);
  expect(await post("faults", { ...fault, for: "1s" })).toBe(200);
  await expect.poll(() => post("faults", fault), PATIENTLY).toBe(200);
  expect(await cluster.ask("fault", "partition", "nm:n1")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("over the limit of 200 partitions and network faults"),
  });
  expect(await cluster.stop()).toMatchObject({ ...CLEAN, apps: { submitted: 2 } });
});
