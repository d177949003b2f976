import { test } from "vitest";
import { base, CLEAN, runLive } from "../../../support/live.ts";

test.concurrent.for([
  ["ignore", { killed: 50, yielded: 0 }],
  ["release", { killed: 0, yielded: 50 }],
  ["checkpoint", { killed: 0, yielded: 50, lostGbSeconds: 0 }],
])("B gets its half from an AM that answers with %s", async ([onPreempt, taken], { expect }) => {
  const { summary, events } = await runLive({ ...base(onPreempt), until: "70s" }, { speed: 5 });
  expect(summary).toMatchObject({
    ...CLEAN,
    endMs: 70_000,
    preemption: { warned: 50, ...taken },
    queues: { "root.a": { usedMb: 51_200 }, "root.b": { usedMb: 51_200 } },
  });
  expect([events[0].type, events.at(-1).type]).toEqual(["start", "end"]);
});
