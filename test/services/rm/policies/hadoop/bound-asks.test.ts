/** Under hadoop's capacity scheduler, nodes that no ask would take are spared the walk over the queues. */
import { expect, test } from "vitest";
import { Ask } from "../../../../../services/rm/ledger/ask.ts";
import { AmLimits } from "../../../../../services/rm/policies/hadoop/capacity/am-limits.ts";
import { simulate } from "../../../../support/sim.ts";
import { growthOf } from "../../../../support/work.ts";

const am = { unmanaged: true };
const GPU = { count: 2, memory: "4GB", label: "gpu", rack: "gpu" };

/** Each app has a queue of its own, and most nodes stay idle. */
function spreadThin(scale, placeOf, scheduler = {}) {
  const names = Array.from({ length: 4 * scale }, (_, index) => `q${index}`);
  return {
    policy: "hadoop",
    until: "1m",
    cluster: { nodes: [{ count: 40 * scale, memory: "2GB", rack: "plain" }, GPU] },
    scheduler: { ...scheduler, queues: Object.fromEntries(names.map((name) => [name, {}])) },
    apps: names.map((queue, index) => ({
      queue,
      am,
      at: `${(index * 7) % 20}s`,
      tasks: { count: 6, duration: "10s", ...placeOf(index) },
    })),
  };
}
const ownHost = (index) => ({ require: `n${index + 1}` });

test("idle nodes that no ask names are offered to no queue", async () => {
  const moreIdle = (scale) => ({ ...spreadThin(2, ownHost), cluster: { nodes: `${40 * scale}x2GB` } });
  expect(await growthOf(AmLimits.prototype, "noteOffer", moreIdle)).toBeLessThan(1.5);
});

test("a shared label that no ask names makes no difference to that", async () => {
  const shared = (scale) => spreadThin(scale, ownHost, { sharedLabels: ["gpu"] });
  expect(await growthOf(Ask.prototype, "localityOn", shared)).toBeLessThan(6);
});

test("nor is a rack offered to asks that the locality delay keeps from it for good", async () => {
  const stuck = (scale) =>
    spreadThin(scale, (index) => (index > 0 ? { require: "/plain", withdrawAt: "30s" } : { count: 1 }));
  expect(await growthOf(Ask.prototype, "localityOn", stuck)).toBeLessThan(6);
});

async function nodesUsedBy(tasks) {
  const { events } = await simulate({
    policy: "hadoop",
    until: "1m",
    cluster: { nodes: ["1x1GB", GPU] },
    scheduler: { sharedLabels: ["gpu"] },
    apps: { am, tasks: tasks.map((group) => ({ duration: "forever", ...group })) },
  });
  return new Set(events.filter(({ to }) => to === "ALLOCATED").map(({ node }) => node));
}

test("an ask that requires a shared node borrows it", async () => {
  expect(await nodesUsedBy([{ require: "n2" }])).toEqual(new Set(["n2"]));
});

test("an ask that is bound to a full host does not keep its app's later asks from borrowing", async () => {
  const tasks = [
    { priority: 1, count: 2, require: "n1" },
    { priority: 2, count: 8 },
  ];
  expect(await nodesUsedBy(tasks)).toEqual(new Set(["n1", "n2", "n3"]));
});

test("a leaf's AM limit follows room that comes free on nodes that no ask names", async () => {
  const onHost = (host, count, duration) => ({ count, duration, require: host });
  const { summary } = await simulate({
    policy: "hadoop",
    until: "2m",
    cluster: { nodes: "5x8GB" },
    scheduler: { queues: { a: { capacity: 10, maxAmShare: 0.1, userLimitFactor: 10 }, b: { capacity: 90 } } },
    preemption: { enabled: false },
    apps: [
      { queue: "b", am, tasks: ["n2", "n3", "n4", "n5"].map((host) => onHost(host, 8, "30s")) },
      { queue: "a", at: "10s", am: { memory: "1GB" }, tasks: onHost("n1", 20, "forever") },
      { name: "late", queue: "a", at: "60s", am: { memory: "1GB" }, tasks: { duration: "1s" } },
    ],
  });
  expect(summary.apps.succeeded).toBe(2);
});
