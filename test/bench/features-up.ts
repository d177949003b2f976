/** REST, the metrics and the gateway, under `usurp up`. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { execa } from "execa";
import { AM_PROTOCOL, amMethods } from "../../services/gateway/schema/am-protocol.ts";
import { CLIENT_PROTOCOL, clientMethods } from "../../services/gateway/schema/client-protocol.ts";
import { temporaryFolder } from "../fidelity/temporary-folder.ts";
import { client } from "../services/gateway/rpc-client.ts";
import { scenarioFile } from "./command.ts";
import { medianOf } from "./median.ts";
import { range } from "./spread.ts";

const CALLS = 7;

async function eventually(get) {
  for (const endMs = Date.now() + 60_000; Date.now() < endMs; await setTimeout(100)) {
    const value = await get();
    if (value) return value;
  }
  throw new Error(`Waited a minute for ${get}`);
}

async function secondsOf(call) {
  const startMs = performance.now();
  await call();
  return (performance.now() - startMs) / 1000;
}

async function request(url, method = "GET", body = undefined) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url}: ${response.status} ${await response.text()}`);
  return response.text();
}

function httpCalls(url) {
  const rest = `${url}/ws/v1/cluster`;
  const get = (path) => [`REST \`${path}\``, () => request(rest + path)];
  return [
    ...["/metrics", "/scheduler", "/apps", "/nodes", "/nodes/n1"].map(get),
    [
      "REST, submit an app",
      async () =>
        request(`${rest}/apps`, "POST", {
          ...JSON.parse(await request(`${rest}/apps/new-application`, "POST")),
          queue: "q0",
          "am-container-spec": {},
        }),
    ],
    ["`/metrics`", () => request(`${url}/metrics`)],
    ["The dashboard's data", () => request(`${url}/view`)],
  ];
}

async function gatewayCalls(out) {
  const site = readFileSync(join(out, "hadoop/conf/yarn-site.xml"), "utf8");
  const [rm, scheduler] = [...site.matchAll(/(127\.0\.0\.1):(\d+)/g)].map(([, host, port]) => ({
    host,
    port,
  }));
  const user = await client(rm, CLIENT_PROTOCOL, clientMethods, "ada");
  const { applicationId } = await user.getNewApplication();
  await user.submitApplication({ context: { applicationId, queue: "q0", unmanaged: true } });
  const token = await eventually(
    async () => (await user.getApplicationReport({ applicationId })).report.amRmToken,
  );
  const am = await client(scheduler, AM_PROTOCOL, amMethods, token);
  await am.registerApplicationMaster({ host: "here" });
  let responseId = 0;
  const allocate = async () => {
    ({ responseId } = await am.allocate({ responseId }));
  };
  return [
    ["Gateway, `allocate`", allocate],
    ["Gateway, `getApplications`", user.getApplications],
    ["Gateway, `getClusterNodes`", user.getClusterNodes],
  ];
}

/** The seconds that each call takes, on that many nodes with a running app for each and a queue for ten. */
export async function callSeconds(nodes) {
  const names = range(nodes / 10, (index) => `q${index}`);
  const tasks = [{ count: 2, duration: "forever" }];
  const scenario = scenarioFile({
    cluster: { nodes: `${nodes}x16GB` },
    scheduler: { queues: Object.fromEntries(names.map((name) => [name, {}])) },
    apps: names.map((queue) => ({ name: queue, queue, count: 10, every: "200ms", tasks })),
  });
  const out = join(temporaryFolder(), "run");
  const up = execa("node", ["dist/usurp.js", "up", scenario, "--hadoop", "--port", "0", "--out", out]);
  let said = "";
  up.stderr.on("data", (text) => {
    said += text;
  });
  try {
    const url = await eventually(() => /Dashboard +(\S+)\n.*HADOOP_CONF_DIR/s.exec(said)?.[1]);
    const containers = async () => JSON.parse(await request(`${url}/usurp/status`)).progress.containers.live;
    await eventually(async () => (await containers()) >= 3 * nodes);
    const seconds = {};
    for (const [name, call] of [...httpCalls(url), ...(await gatewayCalls(out))])
      seconds[name] = await medianOf(CALLS, () => secondsOf(call));
    return seconds;
  } finally {
    up.kill("SIGINT");
    await up;
  }
}
