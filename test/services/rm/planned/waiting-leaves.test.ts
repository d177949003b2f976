/** A heartbeat passes over a whole leaf whose asks can neither use its node nor wait there. */
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { AppAccount, Queue } from "../../../../services/rm/ledger/account.ts";
import { NOTHING } from "../../../../shared/protocol/resource.ts";
import { counted } from "../../../support/work.ts";

const LEAVES = ["a", "b", "c", "d", "e", "f"];

const app = fc.record({
  queue: fc.constantFrom(...LEAVES),
  at: fc.nat(40).map((seconds) => `${seconds}s`),
  tasks: fc.record({
    count: fc.integer({ min: 1, max: 4 }),
    memory: fc.constantFrom("1GB", "3GB", "5GB", "7GB"),
    duration: fc.constantFrom("11s", "23s", "47s"),
  }),
});

const scenarios = fc.record({
  until: fc.constant("2m"),
  cluster: fc.constant({ nodes: "8x16GB" }),
  scheduler: fc.record({
    type: fc.constantFrom("capacity", "fair"),
    queues: fc.constant(Object.fromEntries(LEAVES.map((name) => [name, {}]))),
  }),
  preemption: fc.record({ withinQueue: fc.boolean() }),
  apps: fc.array(app, { minLength: 25, maxLength: 40 }),
});

async function logAndLooks(scenario) {
  const { events, calls } = await counted(AppAccount.prototype, "asksFor", scenario);
  return { log: JSON.stringify(events), looks: calls };
}

test("the log is the same if each app is looked at, which takes more looks", async () => {
  const looks = { quick: 0, plain: 0 };
  const property = fc.asyncProperty(scenarios, async (scenario) => {
    const quick = await logAndLooks(scenario);
    const anyRoomFits = vi.spyOn(Queue.prototype, "leastAsk", "get").mockReturnValue(NOTHING);
    const plain = await logAndLooks(scenario).finally(() => anyRoomFits.mockRestore());
    expect(quick.log).toBe(plain.log);
    looks.quick += quick.looks;
    looks.plain += plain.looks;
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
  expect(looks.quick / looks.plain).toBeLessThan(0.8);
});
