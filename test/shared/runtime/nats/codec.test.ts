import fc from "fast-check";
import { expect, test } from "vitest";
import { CALLS } from "../../../../shared/protocol/messages.ts";
import { decode, encode, pack, unpack } from "../../../../shared/runtime/nats/codec.ts";

const route = { to: "rm", from: "appattempt_1_0001_000001", call: "allocate" };
const request = { kind: "request", ...route, life: 2, n: 7, body: { responseId: 3, release: ["c"] } };

test("a request and both kinds of reply come back as they were sent", () => {
  const reply = { ...request, kind: "reply", call: "finishApplicationMaster", epoch: 4 };
  const error = { name: "YarnException", message: "no" };
  for (const message of [
    request,
    { ...reply, body: { isUnregistered: true } },
    { ...reply, body: undefined, error },
  ]) {
    expect(decode(message, encode(message, 1500))).toEqual({ message, sentMs: 1500 });
  }
});

test("the least that a stranger must send is plain MessagePack with n and body", () => {
  const bytes = Buffer.from("82a16e01a4626f647981aa726573706f6e7365496400", "hex");
  expect(decode(route, bytes).message).toEqual({ ...request, life: 1, n: 1, body: { responseId: 0 } });
  expect([...pack({ n: 1, body: { responseId: 0, ask: undefined } })]).toEqual([...bytes]);
});

test("a body cannot claim another sender", () => {
  const { message } = decode(route, pack({ n: 1, from: "rm1", to: "nm1", body: { responseId: 0 } }));
  expect(message).toMatchObject(route);
});

test.each([
  ["text", "allocate", Buffer.from('{"n": 1}'), "not one MessagePack value"],
  ["nothing", "allocate", Buffer.alloc(0), /MessagePack|expected object/],
  [
    "a list that claims 4 billion items",
    "allocate",
    Buffer.from("ddffffffff01", "hex"),
    "not one MessagePack",
  ],
  ["a million nested lists", "allocate", Buffer.alloc(1e6, 0x91), "not one MessagePack"],
  ["no number", "allocate", pack({ body: {} }), /^n: /],
  [
    "a wrong type",
    "allocate",
    pack({ n: 1, body: { responseId: "0" } }),
    /^body.responseId: .*expected number/,
  ],
  [
    "a list of wrong items, for the first alone,",
    "allocate",
    pack({ n: 1, body: { responseId: 0, ask: Array(1000).fill({}) } }),
    /^body\.ask\.0\.priority: [^;]*$/,
  ],
  ["an unknown call", "constructor", pack({ n: 1, body: {} }), "no such call"],
])("%s is refused with a reason", (_, call, bytes, reason) => {
  expect(decode({ ...route, call }, bytes).reason).toMatch(reason);
});

test("no bytes, and no damage to a good message, make it throw or spoil the next message", () => {
  const good = encode(request, 0);
  const damaged = fc
    .array(fc.tuple(fc.nat(good.length - 1), fc.nat(255)), { maxLength: 4 })
    .map((hits) => hits.reduce((bytes, [at, byte]) => bytes.with(at, byte), Uint8Array.from(good)));
  const typed = fc.anything().map((body) => pack({ n: 1, body }));
  const anyCall = fc.constantFrom(...Object.keys(CALLS));
  const property = fc.property(anyCall, fc.oneof(fc.uint8Array(), damaged, typed), (call, bytes) => {
    const { message, reason } = decode({ ...route, call }, bytes);
    if (message?.body) expect(CALLS[call][message.kind].safeParse(message.body).success).toBe(true);
    else expect(reason ?? message.error).toBeTruthy();
    expect(decode(route, good).message).toEqual(request);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("toJSON is a key like any other", () => {
  expect(unpack(pack({ environment: { toJSON: "x" } }))).toEqual({ environment: { toJSON: "x" } });
});
