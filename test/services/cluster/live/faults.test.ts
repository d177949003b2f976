import { test } from "vitest";
import { CLEAN, runLive } from "../../../support/live.ts";
import { stillRunning } from "../../../support/processes.ts";

const running = (nth) => ({ type: "process", state: "started", nth });
const small = (faults, app = {}) => ({
  cluster: { nodes: "3x4GB" },
  apps: [
    {
      name: "etl",
      maxAttempts: 3,
      tasks: [{ count: 8, duration: "10s", checkpoint: { save: "1s" } }],
      ...app,
    },
  ],
  faults,
});
const DONE = { ...CLEAN, apps: { succeeded: 1 }, tasks: { done: 8 } };
const AT_SPEED = { speed: 10 };

test.concurrent("a killed machine is a dead process, and takes its AM with it", async ({ expect }) => {
  const fault = { when: { type: "attempt", state: "RUNNING" }, do: "kill", target: "nm", restartAfter: "3s" };
  const { summary, of } = await runLive(small([fault]), AT_SPEED);
  expect(summary).toMatchObject({ ...DONE, jobs: { etl: { attempts: 2 } } });
  const kills = of("fault").filter((event) => event.do === "kill");
  expect(new Set(kills.map(({ pid }) => pid)).size).toBe(3);
  expect(kills.flatMap(({ actors }) => actors)).toContainEqual(expect.stringMatching(/^appattempt/));
  expect(stillRunning(kills.map(({ pid }) => pid))).toEqual([]);
});

test.concurrent("on many nodes, only an NM that a fault names has a process of its own", async ({
  expect,
}) => {
  const faults = [
    { at: "1s", do: "pause", target: "nm:n70", for: "1s" },
    { at: "6s", do: "kill", target: "nm", restartAfter: "2s" },
  ];
  const scenario = small(faults);
  const { summary, of } = await runLive(
    { ...scenario, cluster: { ...scenario.cluster, nodes: "100x4GB" } },
    AT_SPEED,
  );
  expect(summary).toMatchObject(DONE);
  const kills = of("fault").filter((fault) => fault.do === "kill");
  expect(kills).toHaveLength(100);
  expect(kills.filter(({ pid }) => pid).map(({ actors }) => actors[0])).toEqual(["nm70"]);
});

test.concurrent("containers and their AM outlive a kill of the daemon alone", async ({ expect }) => {
  const tasks = [{ duration: "20s" }, { count: 7, duration: "40s" }];
  const kills = ["n1", "n2", "n3"].map((node) => ({
    when: { type: "container", to: "COMPLETED" },
    ...{ do: "kill", target: `nm:${node}`, daemonOnly: true, restartAfter: "2s" },
  }));
  const { summary, of } = await runLive(small(kills, { tasks }), AT_SPEED);
  expect(summary).toMatchObject({ ...DONE, containers: { granted: 9 }, jobs: { etl: { attempts: 1 } } });
  expect(of("machine").filter(({ kept }) => kept)).toHaveLength(3);
});

test.concurrent("a machine that stays dead expires, and its work is done elsewhere", async ({ expect }) => {
  const scenario = small([{ when: running(9), do: "kill", target: "nm:n2" }]);
  const cluster = { ...scenario.cluster, nodeExpiry: "40s" };
  const { summary, of } = await runLive({ ...scenario, cluster }, AT_SPEED);
  expect(summary).toMatchObject(DONE);
  expect(of("node")).toContainEqual(expect.objectContaining({ node: "n2", state: "LOST" }));
});

test.concurrent("a checkpoint outlives an AM that is killed", async ({ expect }) => {
  const faults = [
    { when: { ...running(9), delay: "2s" }, do: "preempt", target: "am:etl", count: 2, grace: "60s" },
    { when: { type: "process", state: "saved" }, do: "kill", target: "am:etl" },
  ];
  const app = {
    am: { onPreempt: "checkpoint" },
    tasks: [{ count: 8, duration: "60s", checkpoint: { save: "1s" } }],
  };
  const { summary, of } = await runLive(small(faults, app), AT_SPEED);
  expect(summary).toMatchObject({ ...DONE, jobs: { etl: { attempts: 2 } } });
  const [saved] = of("process").filter(({ state }) => state === "saved");
  expect(of("process")).toContainEqual(
    expect.objectContaining({ state: "resumed", task: saved.task, progressMs: saved.progressMs }),
  );
});

test.concurrent("a trigger lands between ALLOCATED and ACQUIRED, in another process", async ({ expect }) => {
  const fault = { when: { type: "container", to: "ALLOCATED", am: false, nth: 3 }, do: "preempt", grace: 0 };
  const { summary, of } = await runLive(small([fault]), AT_SPEED);
  expect(summary).toMatchObject({ ...DONE, containers: { granted: 10 } });
  expect(of("container").filter(({ to }) => to === "KILLED")).toMatchObject([
    { from: "ALLOCATED", exit: -102 },
  ]);
});

test.concurrent("the work gets done through a bad network, pauses and changes to nodes", async ({
  expect,
}) => {
  const faults = [
    { at: 0, do: "network", drop: 0.1, duplicate: 0.2, delay: "100ms", jitter: "500ms", for: "20s" },
    { when: running(2), do: "partition", target: "nm:n1", oneWay: "out", for: "3s" },
    { when: running(3), do: "pause", target: "am:etl", for: "3s" },
    { when: running(4), do: "unhealthy", target: "nm:n3", for: "3s" },
    { when: running(5), do: "add", nodes: "1x4GB" },
    { when: running(6), do: "pause", target: "nats", for: "3s" },
  ];
  const { summary, of } = await runLive(small(faults), AT_SPEED);
  expect(summary).toMatchObject(DONE);
  expect(of("machine").map(({ node }) => node)).toContain("n4");
});

test.concurrent("a process that starts while NATS is down waits for it", async ({ expect }) => {
  const faults = [
    { when: running(2), do: "kill", target: "nats", restartAfter: "30s" },
    { when: running(2), do: "kill", target: "rm", restartAfter: 0 },
  ];
  const { summary } = await runLive(small(faults), AT_SPEED);
  expect(summary).toMatchObject(DONE);
});
