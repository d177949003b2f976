/** Crowded nodes on which claims, leftovers and early releases cross. */
import { describe, expect, test } from "vitest";
import { simulate } from "../../../support/sim.ts";

const tasks = (count, gb, vcores, duration = "1h") => ({ count, memory: `${gb}GB`, vcores, duration });
const app = (queue, at, groups, more = {}) => ({ queue, at: `${at}s`, tasks: groups, ...more });
const unmanaged = { am: { unmanaged: true } };
const stubborn = { am: { onPreempt: "ignore" } };
const both = { am: { unmanaged: true, onPreempt: "ignore" } };

async function run(nodes, apps, scheduler = { queues: { a: {}, b: {}, c: {} } }) {
  const { summary, events } = await simulate({
    until: "5m",
    cluster: { nodes },
    scheduler: { resources: "dominant", ...scheduler },
    preemption: { withinQueue: true },
    apps,
  });
  expect(summary.violations).toEqual([]);
  return { ...summary.preemption, events };
}

test("a claim whose victim's room went elsewhere does not cost its own app a task", async () => {
  const apps = [
    app("a", 0, tasks(1, 1, 4), { user: "v", ...unmanaged }),
    app("a", 0, tasks(2, 4, 2), { priority: 1, ...stubborn }),
    app("a", 0, tasks(1, 1, 1), { priority: 2, ...unmanaged }),
    app("b", 57, tasks(1, 1, 1, "108s"), unmanaged),
  ];
  expect(await run("1x8GB", apps, { queues: { a: {}, b: {} } })).toMatchObject({ killed: 0, useless: 0 });
});

test("a claim on leftovers that a victim's room only partly covers keeps no notice alive", async () => {
  const apps = [
    app("c", 0, [tasks(1, 1, 1), { ...tasks(1, 2, 1), at: "13s" }], unmanaged),
    app("a", 0, tasks(1, 3, 1), { priority: 1, am: { unmanaged: true, onPreempt: "release" } }),
    app("a", 0, tasks(1, 1, 1), { priority: 2, ...unmanaged }),
    app("a", 5, tasks(1, 1, 1), both),
    app("b", 10, [tasks(1, 1, 1), { ...tasks(1, 1, 1), at: "3s" }], unmanaged),
  ];
  const queues = { a: { capacity: 10 }, b: { capacity: 80 }, c: { capacity: 10, preemptable: false } };
  expect(await run("1x6GB", apps, { queues })).toMatchObject({ warned: 2, yielded: 1, killed: 0 });
});

test("a victim whose memory goes to claims on leftovers is credited to the claim that needs its vcores", async () => {
  const apps = [
    app("b", 0, [], { user: "u" }),
    app("b", 0, tasks(1, 3, 1), { user: "u" }),
    app("b", 0, tasks(1, 4, 1), { user: "u" }),
    app("b", 0, tasks(1, 1, 4, "127s"), { user: "w", ...unmanaged }),
    app("b", 0, tasks(1, 1, 3), { user: "u", ...both }),
    app("a", 46, [tasks(2, 1, 1), tasks(1, 2, 3, "53s")], unmanaged),
    app("b", 57, tasks(1, 2, 2, "73s"), unmanaged),
  ];
  const result = await run("1x16GB/12", apps, { type: "fair", queues: { a: {}, b: {} } });
  expect(result).toMatchObject({ killed: 1, useless: 0 });
});

test("a victim's vcores can serve one claim, and its memory another", async () => {
  const apps = [
    app("a", 0, tasks(10, 4, 1), both),
    app("c", 13, tasks(11, 2, 2), both),
    app("a", 20, []),
    app("c", 31, tasks(6, 1, 3, "131s"), unmanaged),
    app("b", 38, tasks(2, 4, 1, "37s"), unmanaged),
  ];
  expect(await run("3x16GB", apps)).toMatchObject({ killed: 8, useless: 0 });
});

describe("a task that is needed only because its AM was warned later gets the AM's deadline", () => {
  /** What befalls the first such task from its first deadline on. */
  function storyOfReprieved(events) {
    const isRenewal = ({ type, container }, index) =>
      type === "notice" && events[index - 1].type === "cancel" && events[index - 1].container === container;
    const { container, t } = events.find(isRenewal);
    return events.filter((one) => one.container === container && one.t >= t && one.actor === "rm1");
  }

  test("and lives on if the AM's notice is cancelled", async () => {
    const apps = [
      app("a", 0, tasks(1, 1, 1, "150s"), unmanaged),
      app("a", 0, tasks(11, 3, 1), { user: "u", ...stubborn }),
      app("c", 14, tasks(11, 2, 1, "23s")),
      app("b", 22, [tasks(6, 3, 1), tasks(1, 2, 1, "111s")], unmanaged),
      app("a", 28, [tasks(1, 1, 4, "41s"), tasks(6, 1, 4, "57s")], { user: "u", priority: 1, ...unmanaged }),
      app("a", 34, []),
    ];
    const { events, useless } = await run("4x16GB", apps);
    expect(storyOfReprieved(events).map(({ type }) => type)).toEqual(["cancel", "notice", "cancel"]);
    expect(useless).toBe(0);
  });

  test("and is otherwise preempted then", async () => {
    const apps = [
      app("b", 0, [tasks(1, 1, 1, "54s"), tasks(9, 4, 1, "130s")], { user: "w", ...both }),
      app("b", 11, [tasks(1, 1, 1), tasks(12, 3, 1)], { user: "u", ...stubborn }),
      app("b", 14, tasks(2, 3, 1, "32s"), { user: "w" }),
      app("a", 19, [tasks(1, 2, 1, "94s"), tasks(5, 4, 1, "21s")], unmanaged),
      app("a", 27, tasks(1, 1, 1, "69s"), unmanaged),
      app("b", 40, tasks(10, 3, 1, "37s"), { priority: 1 }),
      app("a", 47, tasks(7, 4, 1)),
      app("b", 81, tasks(7, 4, 1, "95s"), { user: "u", priority: 2 }),
      app("b", 95, tasks(2, 1, 1)),
    ];
    const { events } = await run("4x16GB", apps, {
      type: "fair",
      resources: "memory",
      queues: { a: {}, b: {} },
    });
    const [, renewal, ...later] = storyOfReprieved(events);
    expect(renewal.reason).toBe("with-am");
    expect(later.at(-1)).toMatchObject({ exit: -102, t: renewal.deadline });
  });
});
