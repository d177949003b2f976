import { expect, test } from "vitest";
import { Clock, unixMs } from "../../../../shared/runtime/nats/clock.ts";

const clockUntil = (untilMs = Infinity) => new Clock(1000, untilMs, expect.unreachable);
const reach = (clock, atMs) => new Promise((resolve) => clock.at(atMs, resolve));

test("timers fire in order of time, never early, and a cancelled one not at all", async () => {
  const clock = clockUntil();
  const fired = [];
  const timers = Array.from({ length: 3000 }, (_, index) =>
    clock.at(3000 - index, () => fired.push([3000 - index, clock.now() >= 3000 - index])),
  );
  for (const timer of timers.slice(3)) timer.cancel();
  expect(clock.now()).toBe(0);
  clock.start(unixMs());
  await reach(clock, 3001);
  expect(fired).toEqual([2998, 2999, 3000].map((atMs) => [atMs, true]));
});

test("it stands still at `until`, and reports how late a timer was", async () => {
  const clock = clockUntil(5000);
  clock.at(5001, expect.unreachable);
  clock.start(unixMs() - 1000);
  await reach(clock, 2000);
  expect([clock.now(), clock.takeLagMs(), clock.takeLagMs()]).toEqual([5000, 3000, 0]);
});

test("it follows a sender that is a little ahead, but not one that is absurd", () => {
  const clock = clockUntil();
  clock.witness(40);
  clock.witness(1e15);
  clock.witness(10);
  expect(clock.now()).toBe(40);
});
