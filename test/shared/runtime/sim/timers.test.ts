import fc from "fast-check";
import { expect, test } from "vitest";
import { Timers } from "../../../../shared/runtime/sim/timers.ts";

test("timers fire by time, then rank, then age, however far ahead they were set", () => {
  const timer = fc.record({
    delayMs: fc.oneof(fc.nat(3), fc.nat(2000), fc.nat(2 ** 30)),
    rank: fc.nat(2),
    cancelled: fc.boolean(),
    firesBefore: fc.nat(2),
  });
  const property = fc.property(fc.array(timer, { size: "medium" }), (plans) => {
    const timers = new Timers();
    const waiting = [];
    let nowMs = 0;
    const fireOne = () => {
      const count = waiting.length;
      while (count > 0 && waiting.length === count) {
        nowMs = timers.nextMs;
        timers.fireNext();
      }
    };
    for (const { delayMs, rank, cancelled, firesBefore } of plans) {
      for (let fired = 0; fired < firesBefore; fired++) fireOne();
      const entry = { atMs: nowMs + delayMs, rank };
      const set = timers.set(entry.atMs, rank, () => {
        expect(waiting.shift()).toBe(entry);
        expect(nowMs).toBe(entry.atMs);
      });
      if (cancelled) set.cancel();
      else waiting.push(entry);
      waiting.sort((a, b) => a.atMs - b.atMs || a.rank - b.rank);
      // Looking ahead must not disturb a timer that is then set for sooner.
      expect(timers.nextMs).toBeLessThanOrEqual(waiting[0]?.atMs ?? Infinity);
    }
    while (waiting.length > 0) fireOne();
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
