import { expect, test } from "vitest";
import { childPlacement } from "../../../../services/cluster/live/placement.ts";
import { parseScenario } from "../../../../shared/scenario/load.ts";

/** Gives a function that places a new AM. The hosts are mere records, as hundreds of real ones would be too many. */
function amPlacer(isolate) {
  const hosts = {
    start: (name) => ({ name, child: { process: { pid: 1 } } }),
    kill: (host) => Object.assign(host, { dismissed: true }),
    keepSpare() {},
  };
  const faults = { at: "1m", do: "kill", target: "am" };
  const place = childPlacement(parseScenario({ cluster: { nodes: 1 }, faults }), hosts, isolate);
  let attempts = 0;
  return () => place({ role: "am", address: `appattempt_1_0001_${++attempts}`, job: { name: "app" } });
}

test.each([
  [false, 32],
  [true, 500],
])("with isolate %s, %i AMs at a time have a process of their own", (isolate, most) => {
  const placeAm = amPlacer(isolate);
  const presences = Array.from({ length: most + 5 }, placeAm);
  expect(presences.filter(({ pid }) => pid)).toHaveLength(most);
  expect(presences.at(-1).host.name).toBe("am-host1");
  presences[0].kill();
  expect([placeAm().pid, placeAm().pid]).toEqual([1, undefined]);
});
