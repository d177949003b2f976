import { expect, test } from "vitest";
import { Beats } from "../../../../shared/runtime/nats/beats.ts";
import { Clock, unixMs } from "../../../../shared/runtime/nats/clock.ts";

test("actors beat on their own phase until they leave, and missed beats are dropped", async () => {
  const clock = new Clock(1000, 950, expect.unreachable);
  const beats = new Beats(clock);
  const heard = [];
  const [a, b, c, d] = [..."abcd"].map((name) => ({ beat: () => heard.push([name, clock.dueMs]) }));
  beats.leave(d, beats.join(d, 100, 30));
  beats.join(a, 100, 70);
  beats.join(b, 100, 30);
  beats.leave(c, beats.join(c, 100, 30));
  clock.start(unixMs() - 1000);
  await new Promise((resolve) => clock.at(950, resolve));
  expect(heard).toEqual([
    ["b", 30],
    ["a", 70],
  ]);
});
