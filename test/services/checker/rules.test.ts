import { describe, expect, test } from "vitest";
import { VIOLATIONS } from "../../../shared/protocol/rule-names.ts";
import { Log, rulesOf } from "./log.ts";

const PROTECTED = { scheduler: { queues: { a: { preemptable: false }, b: {} } } };
const DOMINANT = { scheduler: { resources: "dominant", queues: { a: {}, b: {} } } };

/** Saves 60 s of task 0.0 on n1, releases it, and starts it again. */
function rerun(log, node = "n2") {
  const first = log.run("etl", "n1", { task: "0.0" });
  log.at(60).process(first, "saving", { progressMs: 60_000 });
  log.at(62).process(first, "saved", { progressMs: 60_000 }).release(first, { progressMs: 60_000 });
  return log.run("etl", node, { task: "0.0" });
}

function unfetched(log) {
  log.ask("etl", 1);
  const id = log.grant("etl", "n1");
  log.notice(id, { reason: "injected", deadline: 0 }).move(id, "KILLED", { exit: -102 });
  return id;
}

/** Each writes a log that is sound, and with `broken` one that differs in just the way described. */
const CASES = {
  "invalid-transition": {
    "a lifecycle meets an event that it does not know": (log, broken) => {
      const event = {
        type: "invalid-transition",
        machine: "RMContainer",
        id: "c",
        state: "KILLED",
        event: "START",
      };
      if (broken) log.emit("rm1", event);
    },
  },
  "container-lifecycle": {
    "ACQUIRED at KILLED": (log, broken) => {
      const id = unfetched(log);
      log.ask("etl", 1, { restored: id });
      if (broken) log.move(id, "ACQUIRED");
    },
    "a container runs without being fetched": (log, broken) => {
      const id = log.ask("etl", 1).grant("etl", "n1");
      if (!broken) log.move(id, "ACQUIRED");
      log.move(id, "RUNNING");
    },
    "the RM that ended a container recovers it": (log, broken) => {
      const id = log.run("etl", "n1");
      log.move(id, "RELEASED", { exit: -100 });
      if (!broken) log.failOver();
      log.move(id, "RUNNING", { from: "NEW" });
    },
  },
  "grant-without-ask": {
    "more grants than were asked for": (log, broken) => {
      log.ask("etl", broken ? 1 : 2).grant("etl", "n1");
      log.grant("etl", "n1");
    },
    "a grant of another size": (log, broken) => log.ask("etl", 1).grant("etl", "n1", { gb: broken ? 2 : 1 }),
    "an ask that went with its attempt": (log, broken) => {
      log.ask("etl", 1).attempt("etl", broken ? "FAILED" : "RUNNING");
      log.grant("etl", "n1");
    },
  },
  "grant-beyond-node": {
    "a fifth gigabyte on a node of four": (log, broken) => {
      log.fill("etl", "n1");
      log.ask("etl", 1).grant("etl", broken ? "n1" : "n2");
    },
    "a grant on a lost node": (log, broken) =>
      log
        .node(broken ? "n1" : "n2", { state: "LOST" })
        .ask("etl", 1)
        .grant("etl", "n1"),
    "too many vcores, where they count": [
      (broken) => (broken ? DOMINANT : {}),
      (log) => log.ask("etl", 1).grant("etl", "n1", { vcores: 5 }),
    ],
  },
  "demand-lost": {
    "an unfetched container's ask is not restored": (log, broken) => {
      const id = unfetched(log);
      if (!broken) log.ask("etl", 1, { restored: id });
      log.at(1).run("shop", "n2");
    },
    "not even as the last thing in the log": (log, broken) => {
      unfetched(log);
      if (!broken) log.attempt("etl", "FAILED");
    },
  },
  "demand-invented": {
    "an ask is restored twice": (log, broken) => {
      const id = unfetched(log);
      log.ask("etl", 1, { restored: id });
      if (broken) log.ask("etl", 2, { restored: id });
    },
    "a fetched container's ask is restored": (log, broken) => {
      const id = log.run("etl", "n1");
      log.take(id).ask("etl", 1, broken ? { restored: id } : {});
    },
    "one restore adds two": (log, broken) => log.ask("etl", broken ? 2 : 1, { restored: unfetched(log) }),
  },
  "stray-notice": {
    "a notice is repeated": (log, broken) => {
      const id = log.run("etl", "n1");
      log.notice(id);
      if (!broken) log.cancel(id);
      log.at(3).notice(id);
    },
    "an ended container is warned": (log, broken) => {
      const id = log.run("etl", "n1");
      if (broken) log.complete(id);
      log.notice(id);
    },
    "a reassignment has no notice": (log, broken) => {
      const id = log.run("etl", "n1");
      if (!broken) log.notice(id);
      log.claim("shop", "n1").reassign(id, "shop");
    },
    "a victim is reassigned to its own app": (log, broken) => {
      const [id, name] = [log.run("etl", "n1"), broken ? "etl" : "shop"];
      log.notice(id).claim(name, "n1").reassign(id, name);
    },
    "or to one whose claim is elsewhere": (log, broken) => {
      const id = log.run("etl", "n1");
      log
        .notice(id)
        .claim("shop", broken ? "n2" : "n1")
        .reassign(id, "shop");
    },
    "or has gone": (log, broken) => {
      const id = log.run("etl", "n1");
      log.notice(id).claim("shop", "n1");
      if (broken) log.claim("shop", "n1", "dropped");
      log.reassign(id, "shop");
    },
    "a cancel has no notice": (log, broken) => {
      const id = log.run("etl", "n1");
      if (!broken) log.notice(id);
      log.cancel(id);
    },
  },
  "short-notice": {
    "planned gives less than the grace": [
      (broken) => ({ policy: broken ? "planned" : "hadoop" }),
      (log) => log.notice(log.run("etl", "n1"), { deadline: 14_999 }),
    ],
  },
  "protected-queue": {
    "a protected queue is warned": [
      (broken) => (broken ? PROTECTED : {}),
      (log) => log.notice(log.run("etl", "n1")),
    ],
  },
  "kill-without-notice": {
    "there was none": (log, broken) => {
      const id = log.run("etl", "n1");
      if (!broken) log.notice(id);
      log.at(15).preempt(id);
    },
    "it was cancelled": (log, broken) => {
      const id = log.run("etl", "n1");
      log.notice(id);
      if (broken) log.cancel(id);
      log.at(15).preempt(id);
    },
    "it came from the last RM": (log, broken) => {
      const id = log.run("etl", "n1");
      log.notice(id).at(5).failOver().move(id, "RUNNING");
      if (!broken) log.notice(id);
      log.at(20).preempt(id);
    },
  },
  "kill-before-deadline": {
    "by a millisecond": (log, broken) => {
      const id = log.run("etl", "n1");
      log
        .notice(id)
        .at(broken ? 14.999 : 15)
        .preempt(id);
    },
  },
  "start-beyond-size": {
    "a start does not wait for its victim": (log, broken) => {
      const [victim] = log.fill("etl", "n1");
      log.move(victim, "RELEASED", { exit: -100 });
      if (!broken) log.process(victim, "exited", { exit: -100 });
      log.run("shop", "n1");
    },
    "the node has shrunk": (log, broken) => {
      log.run("etl", "n1");
      log.machine("n1", { memory: broken ? 1024 : 2048, kept: true }).run("etl", "n1");
    },
    "a restarted daemon overlooks what it kept": (log, broken) => {
      const ids = log.fill("etl", "n1");
      log.kill("nm1").machine("n1", broken ? { kept: true, running: ids } : {});
      log.move(ids[0], "KILLED", { exit: -100 }).run("shop", "n1");
    },
  },
  "start-twice": {
    "while it runs": (log, broken) => {
      const id = log.run("etl", "n1");
      if (broken) log.process(id, "started");
    },
    "after a reboot": (log, broken) => {
      const id = log.run("etl", "n1");
      log.kill("nm1").machine("n1", { kept: !broken }).process(id, "started");
    },
  },
  "start-after-kill": {
    "the NM forgets an early kill": (log, broken) => {
      const id = log.ask("etl", 1).grant("etl", "n1");
      log.move(id, "ACQUIRED").move(id, "RELEASED", { exit: -100 });
      if (broken) log.process(id, "refused", { exit: -100 });
      log.process(id, "started");
    },
  },
  "checkpoint-lost": {
    "a task resumes from less": (log, broken) =>
      log.process(rerun(log), "resumed", { progressMs: broken ? 59_000 : 60_000 }),
    "a task starts afresh": (log, broken) =>
      log.process(rerun(log), "saving", { progressMs: broken ? 5000 : 0 }),
    "an older container overwrites a newer one's": (log, broken) => {
      const [older, newer] = ["n1", "n2"].map((node) => log.run("etl", node, { task: "0.0" }));
      log.process(broken ? newer : older, "saved", { progressMs: 9000 });
      log.process(broken ? older : newer, "saved", { progressMs: 4000 });
      log.process(log.run("etl", "n1", { task: "0.0" }), "resumed", { progressMs: 4000 });
    },
  },
  "endings-disagree": {
    "the AM hears another status": (log, broken) => {
      const id = log.run("etl", "n1");
      log.take(id).heard(id, broken ? 0 : -102);
    },
    "the AM hears of an ending that no RM made": (log, broken) => {
      const id = log.run("etl", "n1");
      log.heard(id, -100);
      if (!broken) log.release(id);
    },
    "the NM records -106, unless the process had exited": (log, broken) => {
      const id = log.run("etl", "n1");
      log.notice(id).at(15).move(id, "KILLED", { exit: -102 });
      log.process(id, "exited", { exit: broken ? -106 : 0 });
    },
    "the NM records -106, unless the node was lost": (log, broken) => {
      const id = log.at(1).run("etl", "n1");
      log.node(broken ? "n2" : "n1", { state: "LOST" }).move(id, "KILLED", { exit: -100 });
      log.process(id, "exited", { exit: -106 });
    },
    "the RM changes the NM's report": (log, broken) => {
      const id = log.run("etl", "n1");
      log.process(id, "exited", { exit: 1 }).move(id, "COMPLETED", { exit: broken ? 0 : 1 });
    },
  },
  "app-lost": {
    "a new RM lacks a stored app": (log, broken) =>
      log.kill("rm1").failOver(broken ? ["etl"] : ["etl", "shop"]),
    "a client was answered before the store": (log, broken) => {
      const about = { app: "application_1_0009", name: "late" };
      log.emit("rm1", { type: "app", ...about, queue: "root.a", user: "bob", state: "NEW_SAVING" });
      if (broken) log.emit("client1", { type: "submit", ...about, tasks: 1 });
      log.kill("rm1").failOver();
    },
  },
  "app-revived": {
    "a new RM runs a finished app": (log, broken) =>
      log
        .finish("etl")
        .failOver(["shop"])
        .app("etl", broken ? "ACCEPTED" : "FINISHED"),
  },
  "container-outlives-attempt": {
    "into the next attempt, unless it keeps containers": [
      (broken) => ({ apps: [{ name: "etl", queue: "a", keepContainers: !broken }] }),
      (log) => {
        log.run("etl", "n1");
        log.attempt("etl", "FAILED").attempt("etl", "SCHEDULED", 2).run("etl", "n1", { am: true });
      },
    ],
    "past the end of the app": (log, broken) => {
      const id = log.run("etl", "n1");
      log.finish("etl");
      if (!broken) log.move(id, "KILLED", { exit: -100 });
    },
  },
  "stale-epoch": {
    "an NM goes back to an older RM": (log, broken) =>
      log
        .emit("nm1", { type: "synced", epoch: 2 })
        .emit(broken ? "nm1" : "nm2", { type: "synced", epoch: 1 }),
    "an NM starts an older RM's grant, unless it had queued it": (log, broken) => {
      const [ahead, id] = [log.run("etl", "n1"), log.ask("etl", 1).grant("etl", "n1")];
      log.move(id, "ACQUIRED").at(5).failOver().emit("nm1", { type: "synced", epoch: 1 });
      if (!broken) log.process(ahead, "exited", { exit: 0 });
      log.process(id, "started");
    },
    "two RMs share an epoch": (log, broken) =>
      log.emit(broken ? "rm2" : "rm1", { type: "rm", state: "active", epoch: 0 }),
  },
  "deposed-store": {
    "after its successor's first batch": (log, broken) => {
      log.failOver().emit("rm2", { type: "stored", epoch: 1, sequence: 5 });
      log.emit("rm1", { type: "stored", epoch: 0, sequence: broken ? 6 : 4 });
    },
    "whichever event is logged first": (log, broken) => {
      log.emit("rm1", { type: "stored", epoch: 0, sequence: broken ? 6 : 4 });
      log.failOver().emit("rm2", { type: "stored", epoch: 1, sequence: 5 });
    },
  },
};

describe.each(VIOLATIONS)("%s", (rule) => {
  test.each(Object.entries(CASES[rule]))("%s", (_, definition) => {
    const [changes, write] = Array.isArray(definition) ? definition : [() => ({}), definition];
    const check = (broken) => {
      const log = new Log(changes(broken));
      write(log, broken);
      const { verdict, violations } = log.summary();
      return { verdict, rules: rulesOf(violations) };
    };
    expect(check(false)).toEqual({ verdict: "pass", rules: [] });
    expect(check(true)).toEqual({ verdict: "fail", rules: [rule] });
  });
});

test("a deposed RM's last steps break no rule, and its AM may hear them", () => {
  const log = new Log();
  const id = log.run("etl", "n1");
  log.notice(id).at(20).failOver().move(id, "RUNNING");
  const successor = log.rm;
  log.rm = "rm1";
  log.move(id, "KILLED", { exit: -102 }).heard(id, -102).grant("shop", "n2");
  log.rm = successor;
  log.process(id, "exited", { exit: 0 }).move(id, "COMPLETED", { from: "RUNNING", exit: 0 });
  expect(log.summary()).toMatchObject({
    violations: [],
    containers: { granted: 1 },
    preemption: { killed: 0 },
  });
});

test("in a live log, a save orders only the starts of its own NM", () => {
  const rules = ["n1", "n2"].map((node) => {
    const log = new Log({}, "up");
    return rulesOf(log.process(rerun(log, node), "resumed", { progressMs: 1 }).summary().violations);
  });
  expect(rules).toEqual([["checkpoint-lost"], []]);
});

test("the first ten violations of a rule are kept, and all are counted", () => {
  const log = new Log();
  const id = log.run("etl", "n1");
  for (let count = 0; count < 25; count++) log.cancel(id);
  const { violations, counts } = log.summary();
  expect([violations.length, counts["stray-notice"]]).toEqual([10, 25]);
});
