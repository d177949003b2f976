import { expect, test } from "vitest";
import { BLOCK_REASONS, NOTICE_REASONS } from "../../../shared/protocol/events.ts";
import { Log } from "./log.ts";

function because(changes, reason, more = {}) {
  return new Log(changes).ask("shop", 1).blocked("shop", reason, more).summary().jobs.shop.because;
}

test.each(["capacity", "fair"])(
  "each reason for a wait has words of its own under the %s scheduler",
  (type) => {
    const scheduler = { type, queues: { a: {}, b: {} } };
    const texts = BLOCK_REASONS.map((reason) => because({ scheduler }, reason, { limitMb: 2048 }));
    expect(new Set(texts).size).toBe(BLOCK_REASONS.length);
    expect(texts.join("\n")).not.toMatch(/undefined|NaN|Infinity|\[object/);
  },
);

test("a maximum is traced to the ancestor that sets it", () => {
  const scheduler = { type: "fair", queues: { a: {}, p: { max: "3GB", queues: { b: {} } } } };
  expect(because({ scheduler, apps: [{ name: "shop", queue: "p.b" }] }, "queue-max", { limitMb: 3072 })).toBe(
    "root.p.b was at its maximum of 3 GB (scheduler.queues.p.max 3 GB, scenario)",
  );
});

test("a protected queue is named, without a value that a Hadoop key would invert", () => {
  const scheduler = { queues: { a: { preemptable: false }, b: {} } };
  expect(because({ scheduler }, "no-victims")).toMatch(
    /root\.a is protected \(scheduler\.queues\.a\.preemptable, scenario\)$/,
  );
});

test("a wait's first reason covers it from the ask, and each later one from its own time", () => {
  const log = new Log().at(10).ask("shop", 1).at(13).blocked("shop", "timeout");
  log.at(40).blocked("shop", "awaiting-victims").at(55).grant("shop", "n1");
  expect(log.at(99).end().checker().explain("shop").waits).toMatchObject([
    { reason: "timeout", ms: 30_000 },
    { reason: "awaiting-victims", ms: 15_000 },
  ]);
});

test("each reason for a notice has a story of its own", () => {
  const answers = NOTICE_REASONS.map((reason) => {
    const log = new Log();
    const id = log.run("etl", "n1");
    return log.take(id, { reason }).checker().story(id).answer;
  });
  expect(new Set(answers).size).toBe(NOTICE_REASONS.length);
  expect(answers.join("\n")).not.toMatch(/undefined|NaN|Infinity|\[object/);
});

test("the story of a spared container says so", () => {
  const log = new Log();
  const id = log.run("etl", "n1");
  log.at(3).notice(id).at(9).cancel(id).at(20).complete(id);
  expect(log.checker().story(id).answer).toMatch(
    /was warned for root\.b at 3s, and spared at 9s\..* It ended at 20s/,
  );
});
