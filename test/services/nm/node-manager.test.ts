import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { transition } from "xstate";
import { nmContainerLifecycle } from "../../../services/nm/container-lifecycle.ts";
import { NodeManager } from "../../../services/nm/node-manager.ts";
import { APP, ATTEMPT, grantOf, Rig } from "./rig.ts";

const NODE = { name: "n1", rack: "/r1", label: "", memory: 2048, vcores: 2 };
const TASK = { kind: "task", task: "0.0", durationMs: 10_000, checkpoint: { saveMs: 2000, restoreMs: 1000 } };
const [one, two, three] = [1, 2, 3].map((number) => grantOf(number));
const preempt = ({ id }) => ({ containerId: id, exitStatus: -102, diagnostics: "Preempted" });
const preempted = (grant) => ({ ...preempt(grant), state: "COMPLETE" });

class Node extends Rig {
  #lastNumber = 0;

  constructor(options = {}, rig = {}) {
    const settings = { node: NODE, heartbeatMs: 1000, recoverable: false, kept: false, ...options };
    super("nm1", (context) => new NodeManager(context, settings), rig);
    this.answer(this.sent[0], { nodeAction: "NORMAL" });
  }

  request(call, body, from = ATTEMPT) {
    return { kind: "request", to: "nm1", from, call, life: 1, n: ++this.#lastNumber, body };
  }

  call(call, body, from) {
    return this.receive(this.request(call, body, from))[0];
  }

  /** The name of the error, if the start was refused. */
  start(container, work = TASK, from = ATTEMPT) {
    return this.call("startContainers", { containers: [{ container, work }] }, from).body.failedRequests[0]
      ?.error.name;
  }

  save({ id }, suspend) {
    return this.call("checkpointContainer", { containerId: id, suspend });
  }

  /** Answers one heartbeat, and gives what it carried. */
  heartbeat(orders = {}, epoch = 0) {
    const [request] = this.beat();
    const responseId = request.body.responseId + 1;
    const nothing = { nodeAction: "NORMAL", containersToCleanup: [], containersToBeRemovedFromNM: [] };
    this.answer(request, { responseId, ...nothing, ...orders }, { epoch });
    return request.body;
  }

  kill(...grants) {
    return this.heartbeat({ containersToCleanup: grants.map(preempt) });
  }

  story({ id }) {
    const own = this.events.filter((event) => event.container === id);
    return own.map(({ t, state, progressMs }) => `${t} ${state} ${progressMs ?? ""}`.trim());
  }
}

test("the lifecycle's table agrees with its machine on every pair", () => {
  const { machine, states, events } = nmContainerLifecycle;
  for (const state of states) {
    for (const type of events) {
      const outcome = nmContainerLifecycle.outcome(state, type);
      const [next] = transition(machine, machine.resolveState({ value: state }), { type });
      expect(next.value).toBe(outcome === "ignored" || outcome === "invalid" ? state : outcome);
    }
  }
});

describe("heartbeats", () => {
  test("carry each start and completion once, and are idle in between", () => {
    const node = new Node();
    expect(node.actor.idle()).toBe(true);
    node.start(one);
    expect(node.actor.idle()).toBe(false);
    expect(node.heartbeat()).toEqual({ responseId: 0, healthy: true, started: [one.id], completed: [] });
    expect(node.actor.idle()).toBe(true);
    node.wait(10_000);
    expect(node.heartbeat()).toMatchObject({ responseId: 1, started: [], completed: [{ exitStatus: 0 }] });
    expect(node.heartbeat().completed).toEqual([]);
  });

  test("an unanswered one is repeated unchanged, and newer news waits", () => {
    const node = new Node();
    const [lost] = node.beat();
    node.start(one);
    node.wait(1000);
    expect(node.beat()).toEqual([lost]);
    expect(lost.body.started).toEqual([]);
  });

  test("RESYNC registers the live containers, and the completions that the RM has not let go", () => {
    const node = new Node();
    for (const grant of [one, two]) node.start(grant);
    node.wait(10_000);
    node.start(three);
    node.heartbeat({ containersToBeRemovedFromNM: [one.id] });
    node.heartbeat({ nodeAction: "RESYNC" }, 1);
    const statuses = node.sent
      .at(-1)
      .body.containerStatuses.map(({ status }) => [status.containerId, status.state]);
    expect(statuses).toEqual([
      [two.id, "COMPLETE"],
      [three.id, "RUNNING"],
    ]);
  });

  test("SHUTDOWN ends what runs, starts nothing that was queued, and exits", () => {
    const node = new Node();
    for (const grant of [one, two, three]) node.start(grant);
    node.heartbeat({ nodeAction: "SHUTDOWN" });
    expect([node.story(one), node.story(three)]).toEqual([["0 started 0", "0 exited 0"], ["0 refused"]]);
    expect(node.exitCode).toBe(0);
  });

  test("a change of health is news", () => {
    const node = new Node();
    expect(node.call("setNodeHealth", { healthy: false }).error.name).toBe("AccessControlException");
    node.call("setNodeHealth", { healthy: false }, "runner");
    expect(node.actor.idle()).toBe(false);
    expect(node.heartbeat().healthy).toBe(false);
  });
});

describe("a start", () => {
  test("beyond the node's size waits for room, from an exit or a resize", () => {
    const node = new Node();
    const four = grantOf(4);
    for (const grant of [one, two, three, four]) expect(node.start(grant)).toBeUndefined();
    node.wait(500);
    node.kill(one);
    node.wait(500);
    node.heartbeat({ resource: { memory: 3072, vcores: 3 } });
    expect([node.story(three), node.story(four)]).toEqual([["500 started 0"], ["1000 started 0"]]);
  });

  test.each([false, true])("is held up by vcores only if they count (%s)", (countsVcores) => {
    const node = new Node({ countsVcores });
    node.start(grantOf(1, { resource: { memory: 1024, vcores: 3 } }));
    expect(node.story(one)).toHaveLength(countsVcores ? 0 : 1);
  });

  test("that is retried gets the same answer, even once the RM has let the container go", () => {
    const node = new Node();
    const request = node.request("startContainers", { containers: [{ container: one, work: TASK }] });
    const answer = node.receive(request);
    expect(node.receive(request)).toEqual(answer);
    expect(node.start(one)).toBe("YarnException");
    node.wait(10_000);
    node.heartbeat({ containersToBeRemovedFromNM: [one.id] });
    expect(node.receive(request)).toEqual(answer);
    expect(node.story(one)).toEqual(["0 started 0", "10000 exited 10000"]);
  });

  test.each([
    ["another app's", { token: { app: "application_1_0002" } }, "YarnException"],
    ["another node's", { nodeAddress: "nm2" }, "YarnException"],
    ["another life's", { token: { nodeLife: 0 } }, "InvalidContainerException"],
    ["an earlier RM's", { token: { epoch: -1 } }, "InvalidContainerException"],
    ["an expired", { token: { expiresMs: 99 } }, "InvalidContainerException"],
  ])("with %s grant is refused", (_, change, error) => {
    const node = new Node();
    node.wait(100);
    expect(node.start(grantOf(1, change))).toBe(error);
    expect(node.story(one)).toEqual([]);
  });

  test("from an RM that this node has yet to hear from waits for the retry", () => {
    const node = new Node();
    const [heartbeat] = node.beat();
    const container = grantOf(1, { token: { epoch: 1 } });
    const start = node.request("startContainers", { containers: [{ container, work: TASK }] });
    expect(node.receive(start)).toEqual([]);
    node.answer(heartbeat, { nodeAction: "RESYNC" }, { epoch: 1 });
    expect(node.receive(start)[0].body.succeededRequests).toEqual([one.id]);
  });

  test("of an AM is for the RM alone, and goes to the launcher", () => {
    const node = new Node();
    const work = { kind: "am", job: {} };
    expect(node.start(one, work)).toBe("YarnException");
    node.start(one, work, "rm1");
    expect(node.processes.get(one.id)).toMatchObject({ attempt: ATTEMPT, am: true });
  });
});

describe("races", () => {
  test("kill, then start: the kill is acknowledged, and the start is turned away", () => {
    const node = new Node();
    node.kill(one);
    expect(node.start(one)).toBe("InvalidContainerException");
    expect(node.heartbeat()).toMatchObject({ started: [], completed: [preempted(one)] });
  });

  test("a start is still turned away after its tombstone has been forgotten", () => {
    const node = new Node();
    for (const grant of [one, two, three]) {
      node.kill(grant);
      node.wait(700_000);
    }
    expect(node.start(grantOf(1, { token: { expiresMs: 1e9 } }))).toBe("InvalidContainerException");
  });

  test("start, then kill: the NM reports the kill's own status and reason, as often as it is told", () => {
    const node = new Node();
    node.start(one);
    node.kill(one);
    expect(node.kill(one).completed).toEqual([preempted(one)]);
    expect(node.heartbeat().completed).toEqual([preempted(one)]);
    expect(node.story(one)).toEqual(["0 started 0", "0 exited 0"]);
  });

  test("exit, then kill: the process's own status stands", () => {
    const node = new Node();
    node.start(one);
    node.wait(10_000);
    node.kill(one);
    expect(node.heartbeat().completed).toMatchObject([{ exitStatus: 0 }]);
  });

  test("kill, then exit: a real process keeps its room until it has gone, and the kill's status stands", () => {
    const node = new Node();
    node.start(one, { kind: "command" });
    for (const grant of [two, three]) node.start(grant);
    node.kill(one);
    expect(node.kill(one).completed).toEqual([]);
    expect([node.processes.get(one.id).killed, node.story(three)]).toEqual([true, []]);
    node.step(() => node.processes.get(one.id).exited(0));
    expect([node.heartbeat().completed, node.story(three)]).toEqual([[preempted(one)], ["0 started 0"]]);
  });

  test.each([
    [["stop", "kill"], -105],
    [["kill", "stop"], -102],
  ])("%s: the first gives the status", (order, exitStatus) => {
    const node = new Node();
    const ids = { containerIds: [one.id] };
    node.start(one);
    for (const what of order) {
      if (what === "kill") node.kill(one);
      else expect(node.call("stopContainers", ids).body.succeededRequests).toEqual([one.id]);
    }
    expect(node.call("getContainerStatuses", ids).body.statuses).toMatchObject([{ exitStatus }]);
  });

  test("a later attempt may manage a container, and another app may not", () => {
    const node = new Node();
    node.start(one);
    const stop = (from) =>
      node.call("stopContainers", { containerIds: [one.id] }, from).body.succeededRequests;
    expect([stop("appattempt_1_0002_000001"), stop("appattempt_1_0001_000002")]).toEqual([[], [one.id]]);
  });

  test("in any order of starts, kills and time, nothing runs twice, after its kill, or beyond the size", () => {
    const steps = fc.array(fc.tuple(fc.constantFrom("start", "kill", "forget", "wait"), fc.nat(4)), {
      maxLength: 40,
    });
    const property = fc.property(steps, (script) => {
      const node = new Node();
      for (const [what, number] of script) {
        const grant = grantOf(number);
        if (what === "start") node.start(grant);
        else if (what === "wait") node.wait(number * 3000);
        else if (what === "forget") node.heartbeat({ containersToBeRemovedFromNM: [grant.id] });
        else {
          node.kill(grant);
          node.events.push({ container: grant.id, state: "killed" });
        }
      }
      const [running, spent] = [new Set(), new Set()];
      for (const { type, container, state } of node.events) {
        expect(type).not.toBe("invalid-transition");
        if (state === "started")
          expect([spent.has(container), running.add(container).size > 2]).toEqual([false, false]);
        if (state === "exited") running.delete(container);
        spent.add(container);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe("checkpoints", () => {
  function saving(suspend) {
    const node = new Node();
    node.start(one);
    node.wait(4000);
    expect(node.save(one, suspend)).toBeUndefined();
    return node;
  }

  test("a save is answered once stored, and the next container pays the restore and does the rest", () => {
    const node = saving(true);
    expect(node.wait(1999)).toEqual([]);
    expect(node.wait(1)[0].body).toEqual({ progressMs: 4000 });
    node.wait(1000);
    node.kill(one);
    node.start(two);
    node.wait(60_000);
    expect(node.story(one)).toEqual([
      "0 started 0",
      "4000 saving 4000",
      "6000 saved 4000",
      "7000 exited 4000",
    ]);
    expect(node.story(two)).toEqual(["7000 started 0", "8000 resumed 4000", "14000 exited 10000"]);
    expect(node.events.filter(({ state }) => state === "exited").map(({ overheadMs }) => overheadMs)).toEqual(
      [2000, 1000],
    );
  });

  test("one that a kill cuts short is refused, and counts for nothing", () => {
    const node = saving(true);
    node.wait(1000);
    node.kill(one);
    expect(node.sent.at(-1)).toMatchObject({ call: "checkpointContainer", error: { name: "YarnException" } });
    node.start(two);
    node.wait(60_000);
    expect(node.story(two)).toEqual(["5000 started 0", "15000 exited 10000"]);
  });

  test("an older container never overwrites a newer one's", () => {
    const node = saving(true);
    node.store.put(APP, "task/0.0", 2, 9000, () => {});
    expect(node.wait(2000)[0].error.message).toContain("newer");
  });

  test("a call without suspend wakes the task for nothing, and a late copy of the first does not stop it", () => {
    const node = new Node();
    node.start(one);
    node.wait(4000);
    const first = node.request("checkpointContainer", { containerId: one.id, suspend: true });
    node.receive(first);
    node.wait(5000);
    expect(node.call("getContainerStatuses", { containerIds: [one.id] }).body.statuses[0].suspended).toBe(
      true,
    );
    expect(node.save(one, false).body).toEqual({ progressMs: 4000 });
    expect(node.receive(first)[0].body).toEqual({ progressMs: 4000 });
    node.wait(60_000);
    expect(node.story(one).at(-1)).toBe("15000 exited 10000");
  });

  test("an impaired save is slow, fails, and leaves the task going", () => {
    const node = saving(false);
    node.wait(2000);
    node.call("impairCheckpoints", { extraMs: 500, fail: true }, "runner");
    node.save(one, true);
    expect(node.wait(2499)).toEqual([]);
    expect(node.wait(1)[0].error).toBeDefined();
    node.wait(60_000);
    expect(node.story(one).at(-1)).toBe("14500 exited 10000");
  });
});

describe("after a restart of the daemon alone", () => {
  const restarted = ({ store }, nowMs, kept = true) =>
    new Node({ recoverable: true, kept }, { store, nowMs, life: 2 });

  test("tasks have run on, processes are found again, and the queue is kept", () => {
    const before = new Node({ recoverable: true });
    before.start(one);
    before.start(two, { kind: "command" });
    before.start(three);
    const node = restarted(before, 3000);
    expect(node.events[0]).toMatchObject({ type: "machine", kept: true, running: [one.id, two.id] });
    expect(node.sent[0].body.containerStatuses).toHaveLength(3);
    expect(node.processes.has(two.id)).toBe(true);
    node.wait(7000);
    expect([node.story(one), node.story(three)]).toEqual([["10000 exited 10000"], ["10000 started 0"]]);
  });

  test("nothing comes back from before the machine's last death", () => {
    const before = new Node({ recoverable: true });
    before.start(one);
    const node = restarted(restarted(before, 1000, false), 2000);
    expect(node.sent[0].body.containerStatuses).toEqual([]);
  });
});
