import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { Outbox } from "../../../../shared/runtime/nats/outbox.ts";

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
