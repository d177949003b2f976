import { expect, test } from "vitest";
import { Listing } from "../../../services/rm/apps/listing.ts";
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

test("a new RM lists the apps that had ended among the others", async () => {
  const rig = new RmRig();
  const ids = [1, 2, 3].map((number) => `application_1_000${number}`);
  for (const applicationId of ids) rig.submit({ applicationId });
  rig.admin("forceKillApplication", { applicationId: ids[1] });
  rig.restart();
  rig.advance(60_000);
  const listed = await allApplications(async (call, body) => rig.admin(call, { ...body, limit: 1 }));
  expect(listed.map(({ applicationId }) => applicationId)).toEqual(ids);
});

test("a page looks at no id outside it, and an id that is forgotten and comes back is listed once", () => {
  const known = new Set();
  let looks = 0;
  const listing = new Listing((id) => ++looks && known.has(id));
  for (let number = 0; number < 10_000; number++) {
    known.add(`${number}`).delete(`${number - 1000}`);
    listing.add(`${number}`);
  }
  looks = 0;
  const [first, second] = listing.after("9499");
  expect([first, second, looks]).toEqual(["9500", "9501", 2]);

  known.add("8999");
  listing.add("8999");
  expect([...listing.after("")]).toEqual(Array.from({ length: 1001 }, (_, index) => `${8999 + index}`));
});

test("the nodes are listed whole, a page at a time, or one by its name", async () => {
  const rig = new RmRig();
  for (const index of [1, 2, 3, 4]) rig.node(index);
  const nodes = await allNodes(async (call, body) => rig.admin(call, { ...body, limit: 2 }));
  expect(nodes.map(({ nodeId }) => nodeId)).toEqual(["n1", "n2", "n3", "n4"]);
  expect(rig.admin("getClusterNodes", { nodeId: "n3" })).toEqual({ nodes: [nodes[2]], more: false });
});

test("a report of some queues has the root too, whose apps are those of all", () => {
  const rig = new RmRig({ scheduler: { queues: { a: { queues: { x: {} } }, b: {}, c: {} } } });
  for (const [index, queue] of ["x", "x", "b"].entries())
    rig.submit({ applicationId: `application_1_000${index + 1}`, queue });
  const appsByPath = (queues) =>
    rig
      .admin("getCluster", { queues })
      .queues.map(({ path, apps }) => `${path} ${apps.active + apps.waiting}`);
  expect(appsByPath(undefined)).toEqual(["root 3", "root.a 2", "root.a.x 2", "root.b 1", "root.c 0"]);
  expect(appsByPath(["root.b", "root.gone"])).toEqual(["root 3", "root.b 1"]);
  expect(appsByPath([])).toEqual(["root 3"]);
});
