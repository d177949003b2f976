import { expect, test } from "vitest";
import { fairShares } from "../../shared/scenario/fair-shares.ts";
import { queueShares } from "../../shared/scenario/guarantees.ts";
import { loadScenario } from "../../shared/scenario/load.ts";
import { writeConf } from "../fidelity/harness.ts";
import { temporaryFolder } from "../fidelity/temporary-folder.ts";
import { fairKeys } from "../fidelity/workloads/parts.ts";
import { parentOf, resourceOf } from "./capacity-round.ts";
import { cases } from "./cases.ts";
import { FairCluster } from "./fair-cluster.ts";

const ofKind = (wanted) => cases.filter(({ kind }) => kind === wanted);

function queueXml({ path, ...fields }, queues, policy) {
  const elements = Object.entries({ schedulingPolicy: policy, ...fields }).map(
    ([name, value]) =>
      `<${name}>${Array.isArray(value) ? `${value[0]}mb,${value[1]}vcores` : value}</${name}>`,
  );
  const children = queues
    .filter((queue) => parentOf(queue.path) === path)
    .map((one) => queueXml(one, queues, policy));
  return `<queue name="${path.split(".").at(-1)}">${[...elements, ...children].join("")}</queue>`;
}

/** A case's queues are an allocation file's, so they are read as one. */
async function settingsOf({ queues, settings = {} }, policy) {
  const conf = await writeConf(temporaryFolder(), {
    keys: fairKeys(settings),
    allocations: queueXml(queues[0], queues, policy),
  });
  return loadScenario({ hadoopConf: [conf], nodes: "1x8GB" });
}

test.each(ofKind("flat"))("one division: $id", ({ total, items, expect: { shares } }) => {
  const members = items.map((item) => ({ min: 0, weight: 1, max: Infinity, ...item }));
  expect(fairShares(total, members)).toEqual(shares);
});

test.each(ofKind("tree"))("a tree: $id", async (given) => {
  const { scheduler } = await settingsOf(given, given.policy);
  const total = resourceOf(given.cluster);
  const shares = {
    steady: queueShares(scheduler, total),
    instantaneous: queueShares(scheduler, total, { isActive: ({ path }) => given.active.includes(path) }),
  };
  for (const { share, queue, resource, fraction, tolerance } of given.expect) {
    const actual = shares[share].get(queue).guarantee[resource] / total[resource];
    expect(Math.abs(actual - fraction), `${share} ${resource} of ${queue}`).toBeLessThanOrEqual(
      tolerance ?? 0,
    );
  }
});

const runs = ofKind("preemption").flatMap((given) => given.policies.map((policy) => ({ ...given, policy })));

test.each(runs)("preemption under $policy: $id", async (given) => {
  const cluster = new FairCluster(await settingsOf(given, given.policy), given.nodes.map(resourceOf));
  const { nodes } = cluster;
  const { queue, size, count, amPerNode = 0 } = given.holder;
  const holder = cluster.submit(queue, resourceOf(size), count);
  for (let index = 0; index < count; index++) {
    cluster.grant(holder, nodes[index % nodes.length], index < amPerNode * nodes.length);
  }
  cluster.update();

  for (const arrival of given.arrivals) {
    const { app } = cluster.submit(arrival.queue, resourceOf(arrival.size), arrival.count);
    cluster.nowMs += 1000;
    cluster.update();
    const holderLive = holder.app.containers().length;
    cluster.heartbeatUntilSettled();
    const arrivalNodes = new Set(app.containers().map(({ node }) => node)).size;
    expect({ holderLive, arrivalLive: app.containers().length, arrivalNodes }).toMatchObject(arrival.expect);
  }
});
