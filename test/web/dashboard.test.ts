import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { HOSTILE, startCluster } from "../services/web/cluster.ts";
import { PATIENTLY } from "../support/nats.ts";
import { card, openPage, pixelsOf } from "./browser.ts";

const NODES = "Containers on each node";

test("the dashboard follows a cluster, explains a kill, and says when the cluster has gone", async () => {
  const { page, requested } = await openPage();
  const { url, stop, contend } = await startCluster();
  await page.goto(`${url}/cluster`);
  await contend();
  await card(page, "Warned containers").getByText("killed").nth(1).waitFor();
  await card(page, "Warned containers")
    .getByRole("button", { name: /^container_/ })
    .first()
    .click();
  await expect
    .poll(() => page.locator(".answer").textContent(), PATIENTLY)
    .toContain(`${HOSTILE} (1 GB on n`);
  expect(requested.filter((asked) => !asked.startsWith(`${url}/`))).toEqual([]);
  await stop();
  await page.getByText("disconnected").waitFor();
});

test("the dashboard spells out a bidi control in a name", async () => {
  const { page } = await openPage();
  const { url } = await startCluster({ cluster: { nodes: "1x4GB" }, apps: [{ name: "etl\u202e" }] });
  await page.goto(url);
  await expect.poll(() => card(page, "Apps").innerText(), PATIENTLY).toContain("etl\\u202e");
});

/** Runs in a page: each way that a script has of sending a request. */
async function tryToSend({ url, method, body }) {
  const json = { "Content-Type": "application/json" };
  await Promise.allSettled([
    fetch(url, { method, headers: json, body }),
    fetch(url, { method: "POST", mode: "no-cors", body }),
    fetch(url, { method: "POST", mode: "no-cors", body: new Blob([body]), referrerPolicy: "no-referrer" }),
  ]);
}

test("another site cannot submit or kill, from its own origin or by rebinding its name", async () => {
  const { url, get, newId, contend } = await startCluster();
  await contend();
  const site = createServer((_, reply) =>
    reply.writeHead(200, { "Content-Type": "text/html" }).end("<p>Hello"),
  );
  await once(site.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void site.close());
  const { page } = await openPage();
  const states = async () => (await get("/apps")).apps.app.map(({ state }) => state);
  const victim = (await get("/apps")).apps.app[0].id;
  const submission = JSON.stringify({ "application-id": await newId(), queue: "batch" });
  const sendFrom = async (pageUrl, cluster) => {
    await page.goto(pageUrl);
    const apps = `${cluster}/ws/v1/cluster/apps`;
    await page.evaluate(tryToSend, { url: apps, method: "POST", body: submission });
    await page.evaluate(tryToSend, {
      url: `${apps}/${victim}/state`,
      method: "PUT",
      body: '{"state":"KILLED"}',
    });
  };

  await sendFrom(`http://other.test:${site.address().port}/`, url);
  // Once rebound, the site's name and the cluster are one origin.
  const rebound = url.replace("127.0.0.1", "other.test");
  await sendFrom(`${rebound}/ws/v1/cluster/apps`, rebound);
  expect(await page.content()).not.toContain(victim);
  expect(await states()).toEqual(["RUNNING", "RUNNING"]);

  // The same requests do work from the cluster's own origin, so it was the guard that stopped them.
  await sendFrom(`${url}/ws/v1/cluster/info`, url);
  await expect.poll(states, PATIENTLY).toEqual(["KILLED", "RUNNING", "RUNNING"]);
});

test("a cluster in which nothing has happened has its queue's chart", async () => {
  const { page } = await openPage();
  await page.goto((await startCluster({ cluster: { nodes: "1x4GB" } })).url);
  await card(page, "Use against guarantee").getByText("uses 0 GB of 4 GB").waitFor();
});

test("the dashboard says so while a cluster gives no answer at all", async () => {
  const { page } = await openPage();
  await page.clock.install();
  await page.goto((await startCluster()).url);
  await card(page, "Apps").waitFor();
  const unanswered = [];
  await page.route("**/view?*", (route) => unanswered.push(route));
  await expect.poll(() => unanswered.length, PATIENTLY).toBeGreaterThan(0);
  await page.clock.runFor(5000);
  await page.locator("nav").getByText("does not answer").waitFor();
  await page.unrouteAll();
  await Promise.allSettled(unanswered.map((route) => route.continue()));
  await page.locator("header").getByText("live").waitFor();
});

test("of a large cluster the dashboard fetches the nodes on show, and a small one may take its place", async () => {
  const { page } = await openPage();
  const apps = [{ am: { unmanaged: true }, tasks: [{ count: 10_200, duration: "forever" }] }];
  const large = await startCluster({ cluster: { nodes: "60x170GB", lease: "1h" }, apps });
  await large.until("/metrics", { clusterMetrics: { containersAllocated: 10_200 } });
  await page.goto(large.url);
  const sent = async () =>
    (await (await page.waitForResponse("**/view?*")).json()).timeline.containers.length;
  await expect.poll(sent, PATIENTLY).toBe(20 * 170);
  await card(page, NODES).getByRole("button", { name: "Next page" }).click();
  await card(page, NODES).getByText("21–40 of 60").waitFor();
  await card(page, NODES).getByText("Waiting").waitFor({ state: "detached" });
  const lanes = card(page, NODES).locator(".u-over");
  await lanes.click({ position: { x: (await lanes.boundingBox()).width - 5, y: 15 } });
  await page.locator(".facts").getByText("on n21 ").waitFor();
  await large.stop();

  const small = await startCluster({ name: "small", cluster: { nodes: "1x4GB" } });
  await page.route("**/view?*", async (route) =>
    route.fulfill({ json: await (await fetch(`${small.url}/view`)).json() }),
  );
  await page.getByRole("heading", { name: "small" }).waitFor();
  await expect.poll(() => pixelsOf(page, NODES, "lane"), PATIENTLY).toBeGreaterThan(10_000);
  await page.unrouteAll({ behavior: "wait" });
});

test("lag and findings come before any number of faults", async () => {
  const { page } = await openPage();
  const { url } = await startCluster();
  const { summary, timeline } = await (await fetch(`${url}/view`)).json();
  const findings = [{ rule: "loop", t: 0, message: "round and round" }];
  const marks = Array(20).fill({ kind: "fault", t: 0, text: "network" });
  const json = {
    summary: { ...summary, findings, timingsReliable: false, maxLagMs: 3000 },
    timeline: { ...timeline, marks },
  };
  await page.route("**/view?*", (route) => route.fulfill({ json }));
  await page.goto(url);
  expect(await card(page, "Faults, findings and violations").innerText()).toMatch(
    /fell 3s behind.*round and round.*network/s,
  );
});
