import { expect, onTestFinished, test, vi } from "vitest";
import { BUSY_MESSAGES, Bundles, SMALLEST_BUNDLE } from "../../../../shared/runtime/nats/bundles.ts";
import { pack } from "../../../../shared/runtime/nats/codec.ts";
import { Subjects } from "../../../../shared/runtime/nats/subjects.ts";
import { Transport } from "../../../../shared/runtime/nats/transport.ts";
import { connection, natsServer, PATIENTLY } from "../../../support/nats.ts";

const server = await natsServer();
const AM = "appattempt_1_0001_000001";
let clusters = 0;

const stop = (to, n, id = "c", from = AM) => ({
  kind: "request",
  to,
  from,
  call: "stopContainers",
  life: 1,
  n,
  body: { containerIds: [id] },
});

/** A sender, two hosts that hold the NMs between them, and a count of the NATS messages that pass. */
async function cluster(nms, lanes = 1) {
  const subjects = new Subjects(`test${++clusters}`);
  const connections = await Promise.all([0, 1, 2].map(() => connection(server.access)));
  const failed = vi.fn();
  const [{ bundles: sender }, ...hosts] = connections.map((each) => {
    const transport = new Transport(each, subjects);
    return { transport, bundles: new Bundles(each, subjects, transport, { lanes, failed }) };
  });
  const heard = [];
  const wire = { single: 0, bundled: 0 };
  connections[1].subscribe(`${subjects.prefix}.>`, { callback: () => wire.single++ });
  connections[1].subscribe(subjects.internal(">"), { callback: () => wire.bundled++ });
  const stops = nms.map((nm, index) => {
    const { transport, bundles } = hosts[index % 2];
    bundles.listen(nm);
    transport.listen(nm, {
      receive: (message, sentMs, dueMs) => heard.push({ nm, message, sentMs, dueMs }),
      refuse: expect.unreachable,
    });
    return () => transport.stopListening(nm);
  });
  await Promise.all(connections.map((each) => each.flush()));
  const settled = async () => {
    await null;
    for (const each of connections) await each.flush();
  };
  return { sender, heard, wire, stops, settled, subjects, failed, raw: connections[0] };
}

test("each message of a busy turn reaches its own actor once and in order, in a few NATS messages", async () => {
  const nms = Array.from({ length: 30 }, (_, index) => `nm${index + 1}`);
  const { sender, heard, wire, settled } = await cluster(nms, 3);
  const sent = Array.from({ length: 2400 }, (_, n) => stop(nms[n % 30], n));
  for (const message of sent) sender.send(message, 50, 50);
  await settled();
  for (const nm of nms) {
    const got = heard.filter((each) => each.nm === nm).map(({ message }) => message);
    expect(got).toEqual(sent.filter(({ to }) => to === nm));
  }
  expect(wire).toEqual({ single: 0, bundled: 6 });
});

test.each([
  [SMALLEST_BUNDLE - 1, AM, { single: SMALLEST_BUNDLE - 1, bundled: 0 }],
  [SMALLEST_BUNDLE, AM, { single: 0, bundled: 1 }],
  [SMALLEST_BUNDLE, "client2", { single: SMALLEST_BUNDLE, bundled: 0 }],
])("%i messages from %s go as %o, and say when they were due", async (count, from, expected) => {
  const { sender, heard, wire, settled } = await cluster(["nm1"]);
  for (let n = 0; n < count; n++) sender.send(stop("nm1", n, "c", from), 50, 20);
  await settled();
  expect(wire).toEqual(expected);
  expect(heard.map(({ sentMs, dueMs }) => [sentMs, dueMs])).toEqual(Array(count).fill([50, 20]));
});

test("a host that has just been busy bundles even one message, until it has been quiet a while", async () => {
  const { sender, wire, settled } = await cluster(["nm1"]);
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => vi.useRealTimers());
  for (const [count, thenMs] of [
    [BUSY_MESSAGES, 1500],
    [1, 1500],
    [1, 0],
  ]) {
    for (let n = 0; n < count; n++) sender.send(stop("nm1", n), 0, 0);
    await settled();
    vi.advanceTimersByTime(thenMs);
  }
  expect(wire).toEqual({ bundled: 2, single: 1 });
});

test("a bundle past the server's payload limit goes one by one", async () => {
  const { sender, heard } = await cluster(["nm1"]);
  for (let n = 0; n < 9; n++) sender.send(stop("nm1", n, "c".repeat(2 ** 20)), 0, 0);
  await expect
    .poll(() => heard.map(({ message }) => message.n), PATIENTLY)
    .toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8]);
});

test("an actor that has gone hears nothing, and bytes that are no bundle are passed over", async () => {
  const { sender, heard, stops, settled, subjects, raw, failed } = await cluster(["nm1", "nm2", "nm3"]);
  stops[0]();
  for (const text of ["", "1", "hello"]) raw.publish(subjects.internal("bundle", "nm", "0"), text);
  for (let n = 0; n < 20; n++) sender.send(stop(n % 2 ? "nm1" : "nm3", n), 0, 0);
  await settled();
  expect(heard.map(({ nm }) => nm)).toEqual(Array(10).fill("nm3"));
  expect(failed).not.toHaveBeenCalled();
});

test("a bundle that cannot be read is a failure, and not a silent loss", async () => {
  const { settled, subjects, raw, failed } = await cluster(["nm1"]);
  const messages = { words: Uint8Array.of(4), texts: "[]", others: [] };
  raw.publish(subjects.internal("bundle", "nm", "0"), pack({ messages }));
  await settled();
  expect(failed).toHaveBeenCalledExactlyOnceWith(expect.any(RangeError));
});
