import { expect, test } from "vitest";
import { checkerOf, Log } from "./log.ts";

function busy(mode = "sim") {
  const log = new Log({}, mode);
  log.complete(log.run("etl", "n1")).take(log.run("etl", "n2"));
  return log;
}

const summaryOf = (log, events) => checkerOf(log.scenario, events).summary({ wallMs: 0 });
const stop = (log, ...actors) => actors.reduce((same, actor) => same.emit(actor, { type: "stop" }), log);

test("without any one event of a live run the verdict is unknown, never pass or fail", () => {
  const log = stop(busy("run"), "rm1", "nm1", "nm2").end();
  expect(summaryOf(log, log.events).verdict).toBe("pass");
  // An AM is killed with no last word, and so is the client, so their tails cannot be missed.
  const isTail = (event) =>
    !/^(rm|nm|runner)/.test(event.actor) &&
    log.events.findLast(({ actor }) => actor === event.actor) === event;
  for (const event of log.events.filter((one) => !isTail(one))) {
    const { verdict, missing } = summaryOf(
      log,
      log.events.filter((other) => other !== event),
    );
    expect({ verdict, explained: missing.length > 0 }, JSON.stringify(event)).toEqual({
      verdict: "unknown",
      explained: true,
    });
  }
});

test("a log cut at any point is unknown", () => {
  const log = busy().end();
  const verdicts = log.events.map((_, length) => summaryOf(log, log.events.slice(0, length)).verdict);
  expect(new Set(verdicts)).toEqual(new Set(["unknown"]));
});

test("a violation before the cut still fails", () => {
  const log = new Log();
  log.preempt(log.run("etl", "n1"));
  expect(summaryOf(log, log.events)).toMatchObject({ verdict: "fail", endReason: "cut-short" });
});

test("a repeated event is not counted twice", () => {
  const log = busy().end();
  const grant = log.events.findIndex(({ to }) => to === "ALLOCATED");
  expect(summaryOf(log, log.events.toSpliced(grant, 0, log.events[grant]))).toMatchObject({
    verdict: "unknown",
    containers: { granted: 2 },
    missing: [expect.stringMatching(/of rm1 \(life 1\) is repeated/)],
  });
});

test("a life that a fault killed needs no stop, but its successor does", () => {
  const restarted = () => stop(busy("run").kill("nm1").machine("n1"), "rm1", "nm2");
  expect(stop(restarted(), "nm1").summary().verdict).toBe("pass");
  expect(restarted().summary().missing).toEqual([expect.stringMatching(/nm1 .* break off/)]);
});

test("an NM whose events are all missing is missed", () => {
  const log = stop(busy("run"), "rm1", "nm1", "nm2").end();
  const { missing } = summaryOf(
    log,
    log.events.filter(({ actor }) => actor !== "nm2"),
  );
  expect(missing).toEqual(["No event came from n2's NM."]);
});

test("an interruption is the normal end only of a cluster that stays up", () => {
  expect(busy("sim").summary({ reason: "interrupted" }).verdict).toBe("unknown");
  expect(busy("up").summary({ reason: "interrupted" }).verdict).toBe("pass");
  expect(busy("up").checker().summary({ wallMs: 0, ongoing: true }).verdict).toBe("pass");
});
