import { describe, expect, test } from "vitest";
import { Log, SCENARIO } from "./log.ts";

describe("preemption", () => {
  test("counts each outcome for the run, the queue and the app, and who lost what to whom", () => {
    const log = new Log();
    const [killed, released, stopped, spared] = log.fill("etl", "n1");
    const finishing = log.run("etl", "n2");
    for (const id of [killed, released, stopped, spared, finishing]) log.notice(id);
    log.at(1).release(released).cancel(spared).complete(finishing);
    log.process(stopped, "exited", { exit: -105 }).move(stopped, "COMPLETED", { exit: -105 });
    const { preemption, queues, jobs, transfers } = log.at(15).preempt(killed).summary();
    expect(preemption).toMatchObject({ warned: 5, cancelled: 1, yielded: 2, killed: 1 });
    expect([queues["root.a"].preemption, jobs.etl.preemption]).toEqual([preemption, preemption]);
    expect(queues["root.b"].preemption.warned).toBe(0);
    expect(transfers).toEqual([{ from: "root.a", to: "root.b", yielded: 2, killed: 1, memoryMb: 3072 }]);
  });

  test("counts a container's own work once, as saved or lost", () => {
    const log = new Log();
    const first = log.run("etl", "n1", { gb: 2, task: "0.0" });
    log.notice(first).process(first, "saved", { progressMs: 60_000 });
    log.release(first, { progressMs: 60_000, overheadMs: 2000 });
    const second = log.run("etl", "n1", { gb: 2, task: "0.0" });
    log.process(second, "resumed", { progressMs: 60_000 }).notice(second).at(15);
    log.process(second, "exited", { exit: 0, progressMs: 70_000, overheadMs: 1000 });
    log.move(second, "KILLED", { exit: -102 });
    expect(log.summary().preemption).toMatchObject({
      savedGbSeconds: 120,
      lostGbSeconds: 20,
      overheadGbSeconds: 6,
    });
  });

  test.each([
    ["negotiable", 2],
    ["strict", 0],
  ])("takes what is released under a cancelled %s notice for %i substitutes", (contract, yielded) => {
    const log = new Log();
    const warned = log.run("etl", "n1", { gb: 2 });
    const [before, one, two] = log.fill("etl", "n2");
    log.release(before).at(1).notice(warned, { contract }).at(2).release(one).release(two).cancel(warned);
    expect(log.summary().preemption).toMatchObject({ warned: 1, cancelled: 1, yielded, useless: 0 });
  });

  test("counts the containers that die with a preempted AM", () => {
    const log = new Log();
    const [am, warned] = [log.run("etl", "n1", { am: true }), log.run("etl", "n1")];
    log.notice(am).notice(warned, { reason: "with-am" });
    const later = log.run("etl", "n2");
    log.at(15).preempt(am).attempt("etl", "FAILED");
    for (const id of [warned, later]) {
      log.move(id, "KILLED", { exit: -100 }).process(id, "exited", { exit: -100, progressMs: 10_000 });
    }
    expect(log.summary().preemption).toMatchObject({ warned: 2, killed: 2, lostGbSeconds: 20 });
  });

  test("counts what observeOnly held back apart", () => {
    const log = new Log();
    log.notice(log.run("etl", "n1"), { type: "observed" });
    expect(log.summary().preemption).toMatchObject({ observed: 1, warned: 0 });
  });
});

describe("queues", () => {
  test("are starved by the lesser of guarantee and demand", () => {
    const log = new Log().at(10).ask("shop", 3);
    log.at(20).grant("shop", "n1");
    log.at(30).ask("shop", 100).at(40).ask("shop", 0);
    // 3 GB, then 2 GB, then 3 GB short of the guarantee of 4 GB, for 10 s each.
    const { queues, starvedGbSeconds } = log.at(100).summary();
    expect(queues["root.b"]).toMatchObject({
      starvedGbSeconds: 80,
      starvedMs: 30_000,
      longestStarvedMs: 30_000,
    });
    expect(starvedGbSeconds).toBe(80);
  });

  test("go on starving between events, in a summary of a run that goes on", () => {
    const checker = new Log({}, "up").ask("shop", 3).checker();
    const starvedAt = (nowMs) => checker.summary({ wallMs: 0, ongoing: true, nowMs }).starvedGbSeconds;
    expect([starvedAt(20_000), starvedAt(10_000)]).toEqual([60, 30]);
  });

  test("have a guarantee that follows the nodes", () => {
    const log = new Log().ask("shop", 8).at(10).node("n2", { state: "LOST" });
    expect(log.at(20).summary().queues["root.b"]).toMatchObject({ guaranteeMb: 2048, starvedGbSeconds: 60 });
  });

  test("share with the active leaves only, under the fair scheduler", () => {
    const log = new Log({ scheduler: { type: "fair", queues: { a: {}, b: {} } } });
    log.ask("shop", 8).at(10).finish("etl");
    expect(log.at(20).summary().queues["root.b"]).toMatchObject({ guaranteeMb: 8192, starvedGbSeconds: 120 });
  });

  test("are not short of memory once they have their vcores", () => {
    const log = new Log({ scheduler: { resources: "dominant", queues: { a: {}, b: {} } } });
    log.ask("shop", 2, { vcores: 4 }).grant("shop", "n1", { vcores: 4 });
    expect(log.at(20).summary().queues["root.b"].starvedGbSeconds).toBe(0);
  });

  test("time each grant from the oldest unit of its ask", () => {
    const log = new Log().ask("shop", 1).at(10).ask("shop", 5).at(11).ask("shop", 3);
    for (const seconds of [12, 13, 14]) log.at(seconds).grant("shop", "n1");
    expect(log.summary().queues.root.waitMs).toEqual({ p50: 4000, p95: 12_000, max: 12_000 });
  });

  test("include one that is created on the fly", () => {
    const log = new Log({ scheduler: { type: "fair", root: { template: {} }, queues: { a: {}, b: {} } } });
    log.emit("rm1", { type: "queue", queue: "root.bob" }).submit("adhoc", "root.bob").run("adhoc", "n1");
    expect(log.summary().queues["root.bob"]).toMatchObject({ leaf: true, usedMb: 1024, guaranteeMb: 2731 });
  });

  test("hold only what a new RM has recovered", () => {
    const log = new Log();
    const [found] = log.fill("etl", "n1");
    log.ask("etl", 3).failOver().move(found, "RUNNING");
    expect(log.summary().queues["root.a"]).toMatchObject({ usedMb: 1024, pendingMb: 0 });
  });
});

describe("jobs", () => {
  test("count a task that finishes twice once, whatever its name", () => {
    const log = new Log();
    for (const task of ["0.1", "0.1", "0.31", "1.1", "map-7", "map-7"])
      log.complete(log.run("etl", "n1", { task }));
    expect(log.summary().tasks).toEqual({ total: 16, done: 4 });
  });

  test("keep users' names as keys, and number the repeats", () => {
    const log = new Log().submit("etl", "root.a", "again").submit("__proto__", "root.a");
    expect(Object.keys(log.summary().jobs)).toEqual(["etl", "shop", "etl#2", "__proto__"]);
  });

  test("say why they failed or are unfinished", () => {
    const log = new Log().app("etl", "FAILED", { diagnostics: "The AM fell silent" });
    const { apps, jobs } = log.ask("shop", 2).blocked("shop", "queue-max", { limitMb: 4096 }).summary();
    expect(apps).toEqual({ submitted: 2, succeeded: 0, failed: 1, killed: 0, unfinished: 1 });
    expect(jobs.etl.why).toBe("The AM fell silent");
    expect(jobs.shop.why).toMatch(/^waiting for 2 GB: root.b was at its maximum of 4 GB/);
  });

  test("stand beside what the trace recorded, in the summary and in SLS's CSV", () => {
    const log = new Log();
    log.scenario.apps[0].recorded = { startMs: 0, endMs: 80_000, preempted: 3 };
    log.scenario.apps[1].recorded = { startMs: 10_000, endMs: 30_000, preempted: undefined };
    log.take(log.run("etl", "n1")).at(20).finish("shop").at(100).finish("etl");
    expect(log.summary().replay).toEqual({
      jobs: 2,
      makespanMs: { recorded: 80_000, replayed: 100_000 },
      meanJobMs: { recorded: 50_000, replayed: 60_000 },
      preempted: { recorded: 3, replayed: 1 },
    });
    expect(log.checker().jobRuntimeCsv().split("\n")).toEqual([
      "JobID,real_start_time,real_end_time,simulate_start_time,simulate_end_time",
      "application_1_0002,10000,30000,0,20000",
      "application_1_0001,0,80000,0,100000",
      "",
    ]);
  });
});

describe("expect", () => {
  function judged(expectations, end = {}) {
    const log = new Log({ expect: expectations });
    log.at(10).take(log.run("etl", "n1"));
    const { verdict, expectations: outcome } = log.summary(end);
    return [verdict, ...outcome.unmet.map(({ message }) => message)];
  }

  test("passes on values, ranges, lists and events that are met", () => {
    const events = [{ match: { type: "notice", for: "root.b" }, count: 1, after: "5s", before: "10s" }];
    const queues = { "root.a": { usedMb: { max: "1GB" }, waitMs: { max: 0 } } };
    const lists = { violations: [], transfers: [{ to: "root.b" }], findings: { max: 0 } };
    expect(judged({ preemption: { killed: 1 }, queues, ...lists, events })).toEqual(["pass"]);
  });

  test.each([
    [{ preemption: { killed: 0 } }, "preemption.killed: expected 0, got 1"],
    [{ preemption: { killed: { min: 2 } } }, "preemption.killed: expected at least 2, got 1"],
    [{ jobs: { etl: { endedMs: { max: 5 } } } }, "jobs.etl.endedMs: expected at most 5, got none"],
    [{ queues: { a: { usedMb: 0 } } }, "queues.a is not in the summary, which has root, root.a, root.b"],
    [{ findings: ["loop"] }, 'findings: expected an entry like "loop", got none'],
    [{ counts: { loop: { min: 1 } } }, "counts.loop: expected at least 1, got 0"],
    [
      { events: [{ match: { type: "notice" }, before: "9s" }] },
      "events with type=notice before 9s: expected at least 1, got 0",
    ],
  ])("fails on %j", (expectations, message) => {
    expect(judged(expectations)).toEqual(["fail", message]);
  });

  test("cannot tell once the lag passes a fifth of the grace", () => {
    const verdicts = [3000, 3001].map((maxLagMs) => judged({ preemption: { killed: 0 } }, { maxLagMs })[0]);
    expect(verdicts).toEqual(["fail", "unknown"]);
  });
});

test("names the triggers that never fired", () => {
  const faults = [{ when: { type: "notice", nth: 3 }, do: "kill", target: "rm" }];
  const { unfired } = new Log({ ...SCENARIO, faults }).summary({ unfired: [0] });
  expect(unfired).toEqual(["Fault 1 (kill): fewer than 3 events had type=notice"]);
});
