/** A small cluster in which one queue takes its share back from an app with a hostile name. */
import { expect } from "vitest";
import { PATIENTLY } from "../../support/nats.ts";
import { startUp } from "../../support/up.ts";

export const HOSTILE = `</script><script>document.title="owned"</script><img src=x onerror=alert(1)>\\"}`;

export const CONTENDED = {
  name: "contended",
  cluster: { nodes: "2x4GB", lease: "1h" },
  preemption: { interval: "1s", grace: "2s" },
  scheduler: {
    queues: { batch: { capacity: 50 }, serve: { capacity: 50, queues: { web: { capacity: 100 } } } },
  },
  apps: [
    {
      name: HOSTILE,
      queue: "batch",
      am: { onPreempt: "ignore" },
      tasks: [{ count: 7, duration: "forever" }],
    },
    {
      name: "=1+1",
      queue: "web",
      at: "20s",
      am: { unmanaged: true },
      tasks: [{ count: 2, duration: "forever" }],
    },
  ],
};

export const JSON_BODY = { "Content-Type": "application/json" };

export const workload = (value) => ({ environment: { entry: [{ key: "USURP_APP", value }] } });

const [hog, claimant] = CONTENDED.apps;

export async function startCluster(scenario: object = { ...CONTENDED, apps: [hog] }, flags: string[] = []) {
  const up = await startUp(scenario, ["--speed", "10", ...flags]);
  const rest = (path, method = "GET", body = undefined) =>
    fetch(`${up.url}/ws/v1/cluster${path}`, {
      method,
      headers: JSON_BODY,
      body: body && JSON.stringify(body),
    });
  const get = async (path) => (await rest(path)).json();
  const newId = async () => (await (await rest("/apps/new-application", "POST")).json())["application-id"];
  const until = (path, expected) => expect.poll(() => get(path), PATIENTLY).toMatchObject(expected);
  /** Submits the claimant once the cluster is full, however long that takes, and waits until it has its share. */
  async function contend() {
    await until("/metrics", { clusterMetrics: { availableMB: 0, allocatedMB: 8192 } });
    await rest("/apps", "POST", {
      "application-id": await newId(),
      "application-name": claimant.name,
      queue: claimant.queue,
      "unmanaged-AM": true,
      "am-container-spec": workload(JSON.stringify({ tasks: claimant.tasks })),
    });
    await until("/apps", { apps: { app: [{ numNonAMContainerPreempted: 2 }, { allocatedMB: 2048 }] } });
  }
  return { ...up, rest, get, newId, until, contend };
}
