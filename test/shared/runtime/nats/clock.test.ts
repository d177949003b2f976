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

test("what a late timer does is due when the timer was, and a late message counts as lag", async () => {
  const clock = clockUntil(5000);
  clock.start(unixMs() - 1000);
  const dueMs = await new Promise((resolve) => clock.at(4000, () => resolve(clock.dueMs)));
  expect([dueMs, clock.dueMs, clock.takeLagMs()]).toEqual([4000, 5000, 1000]);
  clock.noteLag(500);
  expect(clock.takeLagMs()).toBe(4500);
});

test("timers of one time fire as they were set, and one can cancel the next", async () => {
  const clock = clockUntil();
  const fired = [];
  const timers = [0, 1, 2, 3, 4].map((index) =>
    clock.at(10, () => {
      fired.push(index);
      if (index === 0) for (const timer of timers.slice(1, 4)) timer.cancel();
    }),
  );
  clock.start(unixMs());
  await reach(clock, 11);
  expect(fired).toEqual([0, 4]);
});
