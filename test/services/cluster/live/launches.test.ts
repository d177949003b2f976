import { expect, test } from "vitest";
import { Launches } from "../../../../services/cluster/live/launches.ts";

test("a machine's death takes its own AMs, those whose exit it has yet to hear of too", () => {
  const launches = new Launches(() => false);
  for (const [id, owner] of Object.entries({ a: "nm1", b: "nm1", c: "nm2" }))
    launches.add({ id, owner, attempt: `am-${id}` }, 1);
  launches.ended("am-a", 0);
  expect([launches.runningOn("nm1"), launches.attemptOf("a")]).toEqual([["am-b"], "am-a"]);
  launches.machineDied("nm1", 1);
  expect(["a", "b", "c"].map((id) => launches.attemptOf(id))).toEqual([undefined, undefined, "am-c"]);
  expect([launches.runningOn("nm1"), launches.runningOn("nm2")]).toEqual([[], ["am-c"]]);
});
