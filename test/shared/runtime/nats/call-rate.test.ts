import { expect, onTestFinished, test, vi } from "vitest";
import {
  CallRate,
  MOST_CALLS_A_SECOND,
  MOST_CALLS_A_SECOND_IN_ALL,
} from "../../../../shared/runtime/nats/call-rate.ts";
import { pack } from "../../../../shared/runtime/nats/codec.ts";

const route = { to: "rm", from: "appattempt_1_0001_000001", call: "allocate" };
const call = (fields) => pack({ n: 7, body: { responseId: 0 }, ...fields });

function afterFlood(bytes) {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const rate = new CallRate();
  const admitted = Array.from({ length: MOST_CALLS_A_SECOND }, () => rate.admit(route, bytes));
  expect(admitted.filter((each) => !each || each.reason?.includes("limit"))).toEqual([]);
  return rate;
}

test.each([
  ["good", call()],
  ["malformed", call({ body: {} })],
])("an AM's flood of %s calls is refused once, and dropped for the rest of the second", (_, bytes) => {
  const rate = afterFlood(bytes);
  expect(rate.admit(route, call())).toEqual({
    reason: "over the limit of 2,000 calls a second from one AM",
    request: { life: 1, n: 7 },
  });
  expect(rate.admit(route, call())).toBeUndefined();
  for (const other of [{ to: "nm1" }, { from: "appattempt_1_0002_000001" }])
    expect(rate.admit({ ...route, ...other }, call()).message.n).toBe(7);
  vi.advanceTimersByTime(1000);
  expect(rate.admit(route, call()).message.n).toBe(7);
});

test("a flood that is spread over many NMs is refused too, and other AMs are not", () => {
  const rate = afterFlood(call());
  const toNm = (index) => rate.admit({ ...route, to: `nm${index + 1}` }, call());
  const left = MOST_CALLS_A_SECOND_IN_ALL - MOST_CALLS_A_SECOND;
  expect(Array.from({ length: left }, (_, index) => toNm(index)).every(({ message }) => message)).toBe(true);
  expect(toNm(0).reason).toBe("over the limit of 10,000 calls a second from one AM");
  expect(toNm(1)).toBeUndefined();
  expect(rate.admit({ ...route, from: "appattempt_1_0002_000001" }, call()).message.n).toBe(7);
  vi.advanceTimersByTime(1000);
  expect(toNm(1).message.n).toBe(7);
});

test("a built-in AM has no limit, since its calls keep pace with any speed", () => {
  const ours = call({ hostDue: 0 });
  expect(afterFlood(ours).admit(route, ours).message.n).toBe(7);
});
