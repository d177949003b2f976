import { request } from "node:http";
import { expect, test } from "vitest";
import { CONTENDED, JSON_BODY, startCluster } from "./cluster.ts";

test("only our own names and our own origin get through", async () => {
  const { url } = await startCluster({ ...CONTENDED, apps: [] }, ["--allow-host", "Dashboard"]);
  const statusOf = (method, path, headers) =>
    new Promise((resolve, reject) => {
      request(url + path, { method, headers }, (reply) => resolve(reply.resume().statusCode))
        .on("error", reject)
        .end();
    });
  const create = (headers) => statusOf("POST", "/ws/v1/cluster/apps/new-application", headers);

  expect(await create({})).toBe(200);
  expect(await create({ "Transfer-Encoding": "chunked" })).toBe(200);
  expect(await create({ ...JSON_BODY, Origin: url })).toBe(200);
  for (const Origin of ["http://other.test", "null", "http://127.0.0.1:1", `${url}.other.test`]) {
    expect(await create({ ...JSON_BODY, Origin })).toBe(403);
  }
  expect(await create({ "Content-Type": "text/plain;application/json" })).toBe(415);
  expect(await statusOf("POST", "/usurp/fault", { ...JSON_BODY, Origin: "http://other.test" })).toBe(403);

  for (const Host of ["localhost:8088", "[::1]:8088", "dashboard:8088"]) {
    expect(await statusOf("GET", "/cluster", { Host })).toBe(200);
  }
  for (const Host of ["other.test", "localhost.other.test", "127.0.0.1.other.test"]) {
    expect(await statusOf("GET", "/view", { Host })).toBe(403);
    expect(await create({ ...JSON_BODY, Host, Origin: `http://${Host}` })).toBe(403);
  }
});
