import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { LONGEST_TURN_EVENTS, Outbox } from "../../../../shared/runtime/nats/outbox.ts";

test("no effect leaves before the events that came before it are safe", async () => {
  const happened = [];
  const confirmations = [];
  const outbox = new Outbox((events) => {
    happened.push(`keep ${events}`);
    return new Promise((resolve) => confirmations.push(resolve));
  }, expect.unreachable);
  for (const turn of [1, 2]) {
    outbox.record(turn);
    outbox.release(() => happened.push(`send ${turn}`));
    await setImmediate();
  }
  expect(happened).toEqual(["keep 1"]);
  confirmations[0]();
  await setImmediate();
  expect(happened).toEqual(["keep 1", "send 1", "keep 2"]);
  confirmations[1]();
  await outbox.drained();
  expect(happened.at(-1)).toBe("send 2");
});

test("a long turn ends at the next effect, with its events first", () => {
  const happened = [];
  const outbox = new Outbox((events) => void happened.push(events.length), expect.unreachable);
  outbox.release(() => happened.push("first"));
  for (let event = 0; event <= LONGEST_TURN_EVENTS; event++) outbox.record(event);
  expect(happened).toEqual([]);
  outbox.release(() => happened.push("second"));
  expect(happened).toEqual([LONGEST_TURN_EVENTS + 1, "first", "second"]);
});
