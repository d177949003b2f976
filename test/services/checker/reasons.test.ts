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
  expect(because({ scheduler }, "no-victims", { queue: "root.a" })).toMatch(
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

test("the story of a reassigned container names both claimants", () => {
  const log = new Log().submit("urgent", "root.a");
  const id = log.run("etl", "n1");
  log.at(3).notice(id).claim("urgent", "n1").at(18).reassign(id, "urgent").preempt(id);
  const { answer, history } = log.checker().story(id);
  expect(answer).toContain("was killed for urgent in root.a at 18s");
  expect(answer).toContain("That notice was first given for root.b.");
  expect(history).toContainEqual({ t: 18_000, text: "the notice passed to urgent in root.a" });
});

test("the story of a spared container says so", () => {
  const log = new Log();
  const id = log.run("etl", "n1");
  log.at(3).notice(id).at(9).cancel(id).at(20).complete(id);
  expect(log.checker().story(id).answer).toMatch(
    /was warned for root\.b at 3s, and spared at 9s\..* It ended at 20s/,
  );
});

test.each([
  [
    0.5,
    /up to a limit of 1 GB, which is 50% of its share of the guarantee of root\.b \(\S+\.threshold 0\.5,/,
  ],
  [1, /up to a limit of 1 GB, which is its share of the guarantee of root\.b \(\S+\.weight 1,/],
])(
  "the line of a fair-scheduler app is not called the guarantee, at a threshold of %s",
  (threshold, words) => {
    const scheduler = { type: "fair", queues: { a: {}, b: { threshold } } };
    expect(because({ scheduler }, "at-guarantee", { limitMb: 1024 })).toMatch(words);
  },
);

test.each([
  ["awaiting-victims", "shop"],
  ["awaiting-victims", "root.b"],
  ["budget", "shop"],
  ["budget", "root"],
])("room that went back to its victim is told of, after %s, for %s", (reason, id) => {
  const log = new Log();
  const [first, second] = log.fill("etl", "n1");
  log.ask("shop", 1, { gb: 2 }).blocked("shop", reason);
  for (const victim of [first, second]) log.take(victim).run("etl", "n1");
  const answer = log.at(60).end().checker().explain(id).answer.join("\n");
  expect(answer).toContain(
    "took 2 containers for root.b, but the room of 2 went back to the queue that lost it",
  );
  expect(answer).not.toMatch(/grace|gained/);
});

test("a reservation is named only while it keeps an app off room that would do", () => {
  const after = (gb, ...states) => {
    const log = new Log();
    log.run("etl", "n1", { gb: 3 });
    const hold = { type: "hold", hold: 1, kind: "reservation", app: log.idOf("etl"), node: "n1" };
    for (const state of states) log.emit("rm1", { ...hold, state });
    return log.ask("shop", 1, { gb }).blocked("shop", "no-victims").summary().jobs.shop.because;
  };
  expect(after(1, "placed")).toMatch(/; n1 had 1 GB free, but was reserved for etl in root\.a$/);
  expect(after(2, "placed")).not.toContain("reserved");
  expect(after(1, "placed", "dropped")).not.toContain("reserved");
});
