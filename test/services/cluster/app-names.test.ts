import { expect, test } from "vitest";
import { AppNames } from "../../../services/cluster/faults/app-names.ts";

test("apps that ended long ago are forgotten, but not a running one, nor a name in use again", () => {
  const forgotten = [];
  const names = new AppNames((id) => forgotten.push(id));
  names.observe({ app: "a", name: "service", state: "RUNNING" });
  names.observe({ app: "namesake", name: "service", state: "FINISHED" });
  names.observe({ app: "b", name: "nightly", state: "FAILED" });
  names.observe({ app: "c", name: "nightly", state: "RUNNING" });
  for (let job = 0; job < 3000; job++) names.observe({ app: `${job}`, name: `job${job}`, state: "FINISHED" });
  expect([...names.idByName].slice(0, 3)).toEqual([
    ["service", "a"],
    ["nightly", "c"],
    ["job2000", "2000"],
  ]);
  expect(names.idByName.size).toBe(1002);
  expect(forgotten).toHaveLength(2002);
});
