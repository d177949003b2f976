import { describe, expect, onTestFinished, test } from "vitest";
import { exited, exits, RmRig, rigWithContainer, row, running } from "../../support/rm-rig.ts";

const MINUTE = 60_000;

function start(state, scenario) {
  const started = rigWithContainer(state, scenario);
  onTestFinished(() => expect(started.rig.eventsOf("invalid-transition")).toEqual([]));
  return started;
}

const restores = (rig) => rig.eventsOf("ask").filter(({ restored }) => restored);
const cleanups = (reply) => reply.containersToCleanup.map(({ exitStatus }) => exitStatus);

describe("ACQUIRED at KILLED (YARN-1408)", () => {
  test("a container killed before its AM fetches it is never handed out, and a replacement comes unasked", () => {
    const { rig, nm, am, id } = start("ALLOCATED");
    rig.preempt(id);
    expect(rig.pendingGb).toBe(1);
    const reply = am.allocate();
    expect(reply.allocatedContainers).toEqual([]);
    expect(exits(reply)).toEqual([-102]);
    expect(cleanups(nm.beat())).toEqual([]);
    expect(am.allocate().allocatedContainers).toHaveLength(1);
    expect(rig.statesOf(id)).toEqual(["ALLOCATED", "KILLED"]);
    expect(rig.pendingGb).toBe(0);
  });

  test("a container killed after the fetch restores nothing, since the AM will ask again", () => {
    const { rig, am, id } = start("ACQUIRED");
    rig.preempt(id);
    expect(exits(am.allocate())).toEqual([-102]);
    expect(rig.pendingGb).toBe(0);
  });

  test("two kills restore the ask once", () => {
    const { rig, nm, id } = start("ALLOCATED");
    rig.preempt(id);
    rig.preempt(id);
    nm.beat({ healthy: false });
    expect(restores(rig)).toHaveLength(1);
    expect(rig.pendingGb).toBe(1);
  });

  test("losing the node restores the ask too (YARN-3535)", () => {
    const { rig, nm } = start("ALLOCATED");
    nm.beat({ healthy: false });
    expect(rig.pendingGb).toBe(1);
  });

  test("the host and rack rows come back with it", () => {
    const rig = new RmRig();
    const [n1, n2, am] = [rig.node(1), rig.node(2), rig.am()];
    am.allocate({
      ask: [row("n2", 1), row("/r1", 1, { relaxLocality: false }), row("*", 1, { relaxLocality: false })],
    });
    n2.beat();
    rig.preempt(rig.eventsOf("container")[0].container);
    n1.beat();
    n2.beat();
    expect(am.allocate().allocatedContainers.map(({ nodeId }) => nodeId)).toEqual(["n2"]);
  });

  test("a kill while the reply is being built shares that reply with the grant", () => {
    const { rig, am, id } = start("ALLOCATED");
    const reply = am.allocate({}, { during: () => rig.preempt(id) });
    expect(reply.allocatedContainers.map((grant) => grant.id)).toEqual([id]);
    expect(exits(reply)).toEqual([-102]);
    expect(restores(rig)).toEqual([]);
  });
});

describe("the first ending is final", () => {
  const steps = {
    kill: ({ rig, id }) => rig.preempt(id),
    finish: ({ nm, id }) => nm.beat({ completed: [exited(id, 0)] }),
    stop: ({ nm, id }) => nm.beat({ completed: [exited(id, -105)] }),
    release: ({ am, id, heard }) => heard.push(...exits(am.allocate({ release: [id] }))),
  };
  const races = [
    ["finish", "kill", "COMPLETED", 0],
    ["kill", "finish", "KILLED", -102],
    ["release", "kill", "RELEASED", -100],
    ["kill", "release", "KILLED", -102],
    ["stop", "kill", "COMPLETED", -105],
    ["kill", "stop", "KILLED", -102],
    ["finish", "release", "COMPLETED", 0],
    ["release", "finish", "RELEASED", -100],
    ["release", "release", "RELEASED", -100],
  ];
  describe.each(["ACQUIRED", "RUNNING"])("from %s", (state) => {
    test.each(races)("%s then %s ends as %s, and the AM hears %i once", (first, second, ending, status) => {
      const started = { ...start(state), heard: [] };
      const { rig, am, id, heard } = started;
      steps[first](started);
      steps[second](started);
      heard.push(...exits(am.allocate()), ...exits(am.allocate()));
      expect(heard).toEqual([status]);
      expect(rig.statesOf(id).at(-1)).toBe(ending);
    });
  });
});

describe("kill against start", () => {
  test("the kill carries its status and repeats until the NM acknowledges it", () => {
    const { rig, nm, id } = start("ACQUIRED");
    rig.preempt(id);
    expect(cleanups(nm.beat())).toEqual([-102]);
    expect(cleanups(nm.beat({ started: [id] }))).toEqual([-102]);
    expect(cleanups(nm.beat({ completed: [exited(id, -102)] }))).toEqual([]);
    expect(rig.statesOf(id)).toEqual(["ALLOCATED", "ACQUIRED", "KILLED"]);
  });

  test("a running victim leaves its queue at once, and its node only when the NM confirms (YARN-4148)", () => {
    const { rig, nm, id } = start("RUNNING");
    rig.preempt(id);
    expect(rig.admin("getCluster", {}).queues[0].used.memory).toBe(0);
    expect(rig.usedGbOn(1)).toBe(1);
    nm.beat({ completed: [exited(id, -102)] });
    expect(rig.usedGbOn(1)).toBe(0);
  });
});

describe("expiry against launch", () => {
  const scenario = { cluster: { nodes: "2x4GB", allocationExpiry: "1m" } };

  test("a report in time stops the clock", () => {
    const { rig, id } = start("RUNNING", scenario);
    rig.advance(3 * MINUTE);
    expect(rig.statesOf(id).at(-1)).toBe("RUNNING");
  });

  test("a report that comes too late finds the container expired, and gets a kill", () => {
    const { rig, nm, am, id } = start("ACQUIRED", scenario);
    rig.advance(MINUTE - 1);
    expect(rig.statesOf(id).at(-1)).toBe("ACQUIRED");
    rig.advance(MINUTE / 3 + 1);
    expect(cleanups(nm.beat({ started: [id] }))).toEqual([-100]);
    expect(exits(am.allocate())).toEqual([-100]);
    expect(rig.statesOf(id).at(-1)).toBe("EXPIRED");
  });

  test("a grant that has not been fetched has no clock", () => {
    const { rig, am } = start("ALLOCATED", scenario);
    rig.advance(3 * MINUTE);
    expect(am.allocate().allocatedContainers).toHaveLength(1);
  });
});

test("a release of a guessed id changes nothing, and the grant still arrives", () => {
  const { am, id } = start("ALLOCATED");
  const reply = am.allocate({ release: [id] });
  expect(reply.allocatedContainers.map((grant) => grant.id)).toEqual([id]);
  expect(exits(reply)).toEqual([]);
});

test("a node that was lost but alive is told to kill what the AM already heard was aborted", () => {
  const { rig, nm, am, grant } = start("RUNNING", { cluster: { nodes: "2x4GB", nodeExpiry: "1m" } });
  rig.advance(2 * MINUTE);
  const reply = am.allocate();
  expect(exits(reply)).toEqual([-100]);
  expect(reply.updatedNodes).toMatchObject([{ nodeId: "n1", nodeUpdateType: "NODE_UNUSABLE" }]);
  expect(nm.beat().nodeAction).toBe("RESYNC");
  expect(cleanups(rig.node(1, { containerStatuses: [running(grant)] }).beat())).toEqual([-100]);
  expect(am.allocate().updatedNodes).toMatchObject([{ nodeId: "n1", nodeUpdateType: "NODE_USABLE" }]);
});

test("an AM that expired but is alive is refused, and its containers are killed", () => {
  const { rig, nm, am } = start("RUNNING", { cluster: { nodes: "2x4GB", amExpiry: "1m" } });
  rig.advance(2 * MINUTE);
  expect(am.tryAllocate().error.name).toBe("ApplicationAttemptNotFoundException");
  expect(cleanups(nm.beat())).toEqual([-100]);
});

test("an NM that restarts empty ends its containers, started or not", () => {
  const { rig, nm, am } = start("RUNNING");
  am.ask(1);
  nm.beat();
  am.allocate();
  rig.node(1, { life: 2 });
  expect(exits(am.allocate())).toEqual([-100, -100]);
});

test("the NM may forget a completion only once the AM has acknowledged it", () => {
  const { nm, am, id } = start("RUNNING");
  expect(nm.beat({ completed: [exited(id, 0)] }).containersToBeRemovedFromNM).toEqual([]);
  am.allocate();
  expect(nm.beat().containersToBeRemovedFromNM).toEqual([]);
  am.allocate();
  expect(nm.beat().containersToBeRemovedFromNM).toEqual([id]);
});
