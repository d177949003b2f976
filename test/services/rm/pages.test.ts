import { expect, test } from "vitest";
import { allApplications, allNodes } from "../../../shared/protocol/pages.ts";
import { RmRig } from "../../support/rm-rig.ts";

test.each([
  ["all apps", undefined, [0, 1, 2, 3, 4, 5]],
  ["the waiting ones", ["ACCEPTED"], [0, 1, 2, 3, 5]],
])(
  "a list of %s neither repeats nor misses one when others end between its pages",
  async (_, states, kept) => {
    const rig = new RmRig();
    const ids = ["9997", "9998", "9999", "10000", "10001", "10002"].map(
      (number) => `application_1_${number}`,
    );
    for (const applicationId of ids.toReversed()) rig.submit({ applicationId });
    const listed = await allApplications(async (call, body) => {
      const page = rig.admin(call, { ...body, limit: 2 });
      for (const applicationId of [ids[0], ids[4]]) rig.admin("forceKillApplication", { applicationId });
      return page;
    }, states);
    expect(listed.map(({ applicationId }) => ids.indexOf(applicationId))).toEqual(kept);
  },
);

test("the nodes are listed whole, a page at a time, or one by its name", async () => {
  const rig = new RmRig();
  for (const index of [1, 2, 3, 4]) rig.node(index);
  const nodes = await allNodes(async (call, body) => rig.admin(call, { ...body, limit: 2 }));
  expect(nodes.map(({ nodeId }) => nodeId)).toEqual(["n1", "n2", "n3", "n4"]);
  expect(rig.admin("getClusterNodes", { nodeId: "n3" })).toEqual({ nodes: [nodes[2]], more: false });
});
