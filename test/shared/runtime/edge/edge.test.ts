import { describe, expect, test } from "vitest";
import { messageEvent } from "../../../../shared/runtime/edge/link.ts";
import { ping, toyWorld } from "../toys.ts";

const LOSS = { drop: 1, duplicate: 0, delayMs: 0, jitterMs: 0 };
const CLEAR = { ...LOSS, drop: 0 };

describe("a step", () => {
  /** nm1 emits, defers and sends in one step, and its event matches a trigger. */
  function triggered(onMatch) {
    const order = [];
    const world = toyWorld({ matched: () => onMatch(world, order) });
    world.simulation.triggers.armed = [{ fault: 0, match: { type: "synced", epoch: 2 } }];
    world.runner = world.spawn("runner");
    world.spawn("nm2", { receive: (context) => order.push(`arrived at ${context.now()}`) });
    world.spawn("nm1", {
      start(context) {
        context.send(ping("nm1", "nm2"));
        context.defer(() => order.push("deferred"));
        context.emit({ type: "synced", epoch: 1 });
        context.emit({ type: "synced", epoch: 2 });
      },
      receive: (_, message) => order.push(`call from ${message.from}`),
    });
    world.runUntil(10_000);
    return { order, events: world.events };
  }

  test("stamps its events without gaps", () => {
    expect(triggered(() => {}).events).toEqual([
      { type: "synced", epoch: 1, t: 0, actor: "nm1", life: 1, seq: 1 },
      { type: "synced", epoch: 2, t: 0, actor: "nm1", life: 1, seq: 2 },
    ]);
  });

  test("takes in the runner's call before what it deferred, and others' calls after", () => {
    const { order } = triggered(({ runner }) =>
      runner.run(() => {
        runner.send(ping("nm9", "nm1"));
        runner.send(ping("runner", "nm1"));
      }),
    );
    expect(order).toEqual(["call from runner", "deferred", "call from nm9", "arrived at 0"]);
  });

  test("sends nothing if its trigger kills it", () => {
    expect(triggered(({ simulation }) => simulation.kill("nm1")).order).toEqual([]);
  });

  test("sends late if its trigger pauses it", () => {
    const { order } = triggered(({ simulation, at }) => {
      simulation.pause("nm1");
      at(3000, () => simulation.resume("nm1"));
    });
    expect(order).toEqual(["deferred", "arrived at 3000"]);
  });
});

test("a resumed actor reads its input before its overdue timers, and that can cancel them", () => {
  const order = [];
  const { simulation, spawn, at, runUntil } = toyWorld();
  let expiry = { cancel() {} };
  spawn("nm1", {
    start(context) {
      context.after(1000, () => order.push("timer"));
      expiry = context.after(1000, () => order.push("expired"));
    },
    receive() {
      order.push("message");
      expiry.cancel();
    },
  });
  spawn("nm2", { start: (context) => context.after(2000, () => context.send(ping("nm2", "nm1"))) });
  at(500, () => simulation.pause("nm1"));
  at(3000, () => simulation.resume("nm1"));
  runUntil(4000);
  expect(order).toEqual(["message", "timer"]);
});

describe("network rules", () => {
  /** Every pair of three actors exchanges messages once. */
  function arrivals(rule, count = 1) {
    const got = [];
    const { simulation, spawn, runUntil } = toyWorld();
    const names = ["runner", "nm1", "nm2", "rm1"];
    simulation.setNetwork([rule]);
    for (const from of names) {
      spawn(from, {
        start(context) {
          for (const to of names.filter((name) => name !== from)) {
            for (let n = 0; n < count; n++) context.send(ping(from, to === "rm1" ? "rm" : to, n));
          }
        },
        receive: (context, message) =>
          got.push({ link: `${message.from}>${from}`, n: message.n, t: context.now() }),
      });
    }
    runUntil(60_000);
    expect(got.filter(({ link, t }) => link.includes("runner") && t === 0)).toHaveLength(6 * count);
    return got.filter(({ link }) => !link.includes("runner"));
  }
  const links = (rule) =>
    arrivals({ ...LOSS, ...rule })
      .map(({ link }) => link)
      .sort();

  test.each([
    [{ targets: ["rm1"], peers: "others" }, "nm1>nm2 nm2>nm1"],
    [{ targets: ["nm*"], peers: "others" }, "nm1>nm2 nm2>nm1"],
    [{ targets: ["nm1"], peers: ["rm1"] }, "nm1>nm2 nm2>nm1 nm2>rm1 rm1>nm2"],
    [{ targets: ["nm*"], peers: "others", oneWay: "in" }, "nm1>nm2 nm1>rm1 nm2>nm1 nm2>rm1"],
    [{ targets: ["nm*"], peers: "others", oneWay: "out" }, "nm1>nm2 nm2>nm1 rm1>nm1 rm1>nm2"],
  ])("%j leaves %s", (rule, left) => {
    expect(links(rule).join(" ")).toBe(left);
  });

  test("can be limited to one call, or to replies", () => {
    const everyone = { targets: ["*"], peers: ["*"] };
    expect(links({ ...everyone, call: "getCluster" })).toHaveLength(0);
    expect(links({ ...everyone, call: "allocate" })).toHaveLength(6);
    expect(links({ ...everyone, only: "reply" })).toHaveLength(6);
  });

  test("drop, duplicate and reorder at about the stated rates", () => {
    const link = { ...CLEAR, targets: ["nm1"], peers: ["nm2"], oneWay: "out" };
    const through = (rule) => arrivals({ ...link, ...rule }, 1000).filter((each) => each.link === "nm1>nm2");
    expect(through({ drop: 0.3 }).length / 1000).toBeCloseTo(0.7, 1);
    expect(through({ duplicate: 0.3 }).length / 1000).toBeCloseTo(1.3, 1);
    const late = through({ delayMs: 500, jitterMs: 100 });
    expect(late.every(({ t }) => t >= 500 && t < 600)).toBe(true);
    expect(late.map(({ n }) => n)).not.toEqual(late.map(({ n }) => n).sort((a, b) => a - b));
  });

  test("a delayed message reaches the next life at its address", () => {
    const lives = [];
    const { simulation, spawn, at, runUntil } = toyWorld();
    const hooks = { receive: (context) => lives.push(context.life) };
    simulation.setNetwork([{ ...CLEAR, targets: ["*"], peers: ["*"], delayMs: 2000 }]);
    spawn("nm1", hooks);
    spawn("nm2", { start: (context) => context.send(ping("nm2", "nm1")) });
    at(1000, () => {
      simulation.kill("nm1");
      spawn("nm1", hooks);
    });
    runUntil(5000);
    expect(lives).toEqual([2]);
  });

  test.each([
    ["out", "stored"],
    ["in", "fenced"],
  ])("a write that is cut on its way %s is unknown, and the next in its place is %s", (oneWay, next) => {
    const outcomes = [];
    const { simulation, spawn, at, runUntil } = toyWorld();
    const write = (context) => context.journal.append(0, "batch", (outcome) => outcomes.push(outcome));
    simulation.setNetwork([{ ...LOSS, targets: ["rm1"], peers: "others", oneWay }]);
    spawn("rm1", { start: write });
    at(5000, () => spawn("rm2", { start: write }));
    runUntil(6000);
    expect(outcomes).toEqual(["unknown", next]);
  });
});

test("a recorded message keeps no secret of a command", () => {
  const work = {
    kind: "command",
    command: "run s3cret",
    environment: { KEY: "s3cret" },
    files: [],
    credentials: "s3cret",
  };
  const body = { containers: [{ container: { id: "c1" }, work }] };
  const recorded = JSON.stringify(messageEvent({ ...ping("am", "nm1"), call: "startContainers", body }, [0]));
  expect(recorded).toContain('"id":"c1"');
  expect(recorded).not.toContain("s3cret");
});
