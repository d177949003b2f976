import { GB, RmRig } from "../support/rm-rig.ts";

const [NODES, QUEUES, ASKS, NODE_GB] = [20_000, 1000, 10_000, 10];

/** Half of the queues fill the cluster, and each of the others then wants containers back, one to an ask. */
export function oneRoundMs() {
  const names = Array.from({ length: QUEUES }, (_, index) => `q${index}`);
  const rig = new RmRig({
    cluster: { nodes: `${NODES}x${NODE_GB}GB` },
    scheduler: { queues: Object.fromEntries(names.map((name) => [name, {}])) },
  });
  const nodes = Array.from({ length: NODES }, (_, index) => rig.node(index + 1, { gb: NODE_GB }));
  const ams = names.map((queue) => rig.am(rig.submit({ queue }).id));
  const [holders, claimants] = [ams.slice(0, QUEUES / 2), ams.slice(QUEUES / 2)];
  for (const am of holders) am.ask((NODES * NODE_GB) / holders.length);
  for (const node of nodes) node.beat();
  const row = (_, allocationRequestId) => {
    const capability = { memory: (1 + (allocationRequestId % 4)) * GB, vcores: 1 };
    return { priority: 1, allocationRequestId, resourceName: "*", capability, numContainers: 1 };
  };
  for (const am of claimants) am.allocate({ ask: Array.from({ length: ASKS / claimants.length }, row) });
  rig.events = [];
  rig.sent = [];

  const began = performance.now();
  rig.advance(3000);
  const ms = performance.now() - began;
  const claims = rig.eventsOf("hold").filter(({ kind }) => kind === "claim").length;
  if (claims !== ASKS) throw new Error(`The round made ${claims} claims for ${ASKS} asks`);
  return ms;
}
