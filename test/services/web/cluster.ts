/** A small cluster in which one queue takes its share back from an app with a hostile name. */
import { expect } from "vitest";
import { PATIENTLY } from "../../support/nats.ts";
import { startUp } from "../../support/up.ts";

export const HOSTILE = `</script><script>document.title="owned"</script><img src=x onerror=alert(1)>\\"}`;

export const CONTENDED = {
  name: "contended",
  cluster: { nodes: "2x4GB" },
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

export async function startCluster(scenario: object = CONTENDED, flags: string[] = []) {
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
  /** Until both apps of `CONTENDED` have all that they will get. */
  const settled = () =>
    until("/apps", { apps: { app: [{ numNonAMContainerPreempted: 2 }, { allocatedMB: 2048 }] } });
  return { ...up, rest, get, newId, until, settled };
}
