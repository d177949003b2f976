import { describe, expect, test } from "vitest";
import { Log, rulesOf } from "./log.ts";

/** `etl` holds the whole cluster, and `shop` has asked for a container. */
function contended(gb = 1, changes = {}) {
  const log = new Log(changes);
  const held = [...log.fill("etl", "n1"), ...log.fill("etl", "n2")];
  return { log: log.at(1).ask("shop", 1, { gb }), held };
}

function outcome(log, end = {}) {
  const { preemption, findings, verdict } = log.summary(end);
  expect(verdict).toBe("pass");
  return { useless: preemption.useless, findings: rulesOf(findings) };
}

const CLEAN = { useless: 0, findings: [] };

describe("a kill", () => {
  test("is of use if its claimant gets the room, or any part of it", () => {
    const { log, held } = contended(3);
    for (const id of held.slice(0, 3)) log.take(id);
    log.grant("shop", "n1", { gb: 3 });
    expect(outcome(log.at(500))).toEqual(CLEAN);
  });

  test("is useless if the room goes back to the victim", () => {
    const { log, held } = contended();
    log.take(held[0]).run("etl", "n1");
    expect(outcome(log)).toEqual({ useless: 1, findings: ["useless-kill", "back-to-victim"] });
  });

  test("is useless if it was one more than the claimant needed", () => {
    const { log, held } = contended();
    log.take(held[0]).take(held[1]).grant("shop", "n1");
    log.run("etl", "n1");
    expect(outcome(log).useless).toBe(1);
  });

  test("is judged by the claimant that it was reassigned to, who must then get the room", () => {
    const uselessIfItGoesTo = (name) => {
      const { log, held } = contended();
      log
        .submit("urgent", "root.a")
        .claim("urgent", "n1")
        .notice(held[0])
        .at(16)
        .reassign(held[0], "urgent")
        .preempt(held[0]);
      log.run(name, "n1");
      return outcome(log).useless;
    };
    expect([uselessIfItGoesTo("urgent"), uselessIfItGoesTo("etl")]).toEqual([0, 1]);
  });

  test("is not blamed for room that was free anyway", () => {
    const { log, held } = contended();
    log.take(held[0]).complete(held[1]).run("etl", "n1");
    log.grant("shop", "n1");
    expect(outcome(log)).toEqual(CLEAN);
  });

  test("is useless if the room stays idle, but not while the claimant may still come", () => {
    const idleFor = (seconds) => {
      const { log, held } = contended(8);
      return outcome(log.take(held[0]).at(16 + seconds));
    };
    expect([idleFor(30), idleFor(61)]).toEqual([CLEAN, { useless: 1, findings: ["useless-kill"] }]);
  });

  test("is excused by a withdrawal after it, and not by one before", () => {
    const [late, early] = [contended(), contended()];
    late.log.take(late.held[0]).ask("shop", 0).run("etl", "n1");
    early.log.notice(early.held[0]).at(5).ask("shop", 0).at(16).preempt(early.held[0]).run("etl", "n1");
    expect([outcome(late.log).useless, outcome(early.log).useless]).toEqual([0, 1]);
  });

  test.each(["injected", "overcommit"])("is never useless if it was %s", (reason) => {
    const { log, held } = contended();
    log.take(held[0], { reason, for: undefined }).run("etl", "n1");
    expect(outcome(log)).toEqual(CLEAN);
  });

  test.each([
    ["shop", 0],
    ["etl", 2],
  ])("of an AM and its task is judged as one: the room goes to %s", (heir, useless) => {
    const log = new Log();
    const [am, task] = [log.run("etl", "n1", { gb: 4, am: true }), log.run("etl", "n2", { gb: 4 })];
    log.notice(task, { reason: "with-am" }).notice(am).at(15).preempt(am).preempt(task);
    log.run("etl", "n2", { gb: 4 });
    log.run(heir, "n1", { gb: 4 });
    expect(outcome(log).useless).toBe(useless);
  });
});

describe("a loop", () => {
  function cycles(count, between = (_log) => {}) {
    const { log, held } = contended(8);
    let [victim] = held;
    for (let cycle = 0; cycle < count; cycle++) {
      victim = log.take(victim).run("etl", "n1");
      between(log);
    }
    return log.summary().counts.loop;
  }

  test("is a third loss from the same height, reported once", () => {
    expect([cycles(2), cycles(3), cycles(9)]).toEqual([0, 1, 1]);
  });

  test("is not an answer to changing demand", () => {
    let wanted = 1;
    expect(cycles(9, (log) => log.ask("shop", ++wanted, { gb: 8 }))).toBe(0);
  });

  test("can be of an AM that withdraws its asks each time that it is taken", () => {
    const log = new Log();
    for (let cycle = 0; cycle < 3; cycle++) {
      const am = log.run("etl", "n1", { am: true });
      log.ask("etl", 2).notice(am).ask("etl", 0).release(am);
    }
    expect(log.summary().counts.loop).toBe(1);
  });

  test("is not a queue that shrinks step by step", () => {
    const { log, held } = contended();
    for (const id of held.slice(0, 4)) log.take(id).run("shop", "n1");
    expect(outcome(log)).toEqual(CLEAN);
  });
});

describe("starvation", () => {
  function waited(seconds, { gb = 1, reason = "preemption-off" } = {}) {
    const { log, held } = contended(gb, { preemption: { enabled: false } });
    log.blocked("shop", reason).at(1 + seconds);
    for (const id of held.slice(0, 4)) log.complete(id);
    if (gb <= 4) log.grant("shop", "n1", { gb });
    return log.summary().findings.map(({ rule, t, message }) => `${rule} ${t} ${message}`);
  }

  test("is a long wait within the guarantee, and names its cause", () => {
    expect(waited(60)).toEqual([]);
    expect(waited(90)).toEqual([
      "starvation 1000 root.b had 0 GB of its 4 GB, and got nothing for 1m 30s: " +
        "there was no room, and preemption is off (preemption.enabled false, scenario)",
    ]);
  });

  test("is not a wait beyond the guarantee, or at the app's own limit", () => {
    expect([waited(90, { gb: 5 }), waited(90, { reason: "user-limit" })]).toEqual([[], []]);
  });

  test("runs only from when the ask came to fit within the guarantee", () => {
    const log = new Log();
    const own = log.run("shop", "n1", { gb: 3 });
    log.ask("shop", 1, { gb: 3 }).at(200).complete(own).at(201).grant("shop", "n1", { gb: 3 });
    expect(log.summary().counts.starvation).toBe(0);
  });

  test("needs no long wait once nothing can change", () => {
    expect(outcome(contended().log.at(20), { reason: "settled" }).findings).toEqual(["starvation", "stall"]);
  });
});

describe("a stall", () => {
  const stalls = (log) =>
    log
      .at(300)
      .summary()
      .findings.filter(({ rule }) => rule === "stall")
      .map(({ message }) => message);

  test("is an AM that has work and asks for nothing", () => {
    const log = new Log();
    log.run("etl", "n1");
    expect(stalls(log)).toEqual(["shop has stood still for 5m: it has 8 tasks left, and asks for nothing"]);
  });

  test("is a cluster full of AMs", () => {
    const log = new Log();
    log.run("etl", "n1", { gb: 4, am: true });
    log.run("shop", "n2", { gb: 4, am: true });
    expect(stalls(log.ask("etl", 1).ask("shop", 1))).toHaveLength(2);
  });

  test("is not a wait behind an app of the same queue", () => {
    const log = new Log().submit("first", "root.b").ask("shop", 1);
    log.run("etl", "n1");
    log.at(290).run("first", "n2");
    expect(stalls(log)).toEqual([]);
  });

  test("is not a wait beyond the guarantee behind others' tasks", () => {
    expect(stalls(contended(5).log)).toEqual([]);
  });
});
