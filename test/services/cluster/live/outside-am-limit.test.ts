import { expect, test, vi } from "vitest";
import { MOST_OUTSIDE_AMS, OutsideAms } from "../../../../services/cluster/live/outside-ams.ts";
import { parseScenario } from "../../../../shared/scenario/load.ts";

test("only so many outside AMs run at once, and one that has ended leaves room", async () => {
  const scenario = parseScenario({
    cluster: { nodes: "1x4GB" },
    apps: { name: "a", am: { command: ["true"] } },
  });
  const job = JSON.stringify({
    name: "a",
    onPreempt: "ignore",
    heartbeatMs: 1,
    submittedMs: 0,
    tasks: [],
    racks: [],
  });
  // Each waits for its credentials for ever, so no process is started.
  const admit = vi.fn(() => new Promise(() => {}));
  const ground = { guests: new Map(), server: { admit }, subjects: { permissions() {} } };
  const failed = vi.fn();
  const ams = new OutsideAms(scenario, ground as never, undefined as never, undefined, failed);

  await new Promise((exited) => ams.start("jobless", "", exited));
  for (let index = 0; index <= MOST_OUTSIDE_AMS; index++) ams.start(`am${index}`, job, () => {});
  expect(admit).toHaveBeenCalledTimes(MOST_OUTSIDE_AMS);
  expect(failed.mock.calls).toMatchObject([
    [{ name: "InputError", message: expect.stringContaining("over 500 AMs") }],
  ]);
});
