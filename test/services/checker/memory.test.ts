import { expect, test } from "vitest";
import { simulate } from "../../../services/api/simulate.ts";
import { openBooks } from "../../../services/checker/books/books.ts";
import { RETIRED_KEPT } from "../../../services/checker/books/containers.ts";
import { Checker } from "../../../services/checker/checker.ts";
import { observe } from "../../../services/checker/observe.ts";
import { loadScenario } from "../../../shared/scenario/load.ts";
import { Log } from "./log.ts";

test("a cluster that stays up keeps no more after 3,600 apps than after 1,800", () => {
  const log = new Log({}, "up");
  const checker = new Checker(log.scenario);
  const sizes = [];
  for (let number = 1; number <= 3600; number++) {
    const name = `job-${number}`;
    log.at(number * 20).submit(name, "root.a");
    const [taken, ...others] = log.fill(name, "n1");
    log.take(taken).release(log.run("shop", "n1"));
    for (const id of others) log.complete(id);
    log.finish(name);
    for (const event of log.events.splice(0)) checker.observe(event);
    if (number % 1800 === 0) sizes.push(checker.snapshot().length);
  }
  // The snapshot is all that the checker holds. Longer ids and larger counts take a few more bytes.
  expect(sizes[1]).toBeLessThan(sizes[0] * 1.02);
  const summary = checker.summary({ wallMs: 0, ongoing: true });
  expect(summary).toMatchObject({ verdict: "pass", apps: { succeeded: 3600 }, preemption: { killed: 3600 } });
  expect(Object.keys(summary.jobs)).toHaveLength(1002);
});

test("a failover forgets none of the latest endings", async () => {
  const scenario = {
    cluster: { nodes: "20x32GB", rms: 2 },
    apps: [{ tasks: [{ count: 10, duration: "30s" }] }, { tasks: [{ count: 9000, duration: "1s" }] }],
    faults: [{ at: "30s", do: "kill", target: "rm" }],
    until: "50s",
  };
  const books = openBooks(await loadScenario({ scenario }));
  let kept = 0;
  const onEvent = (event) => {
    observe(books, event);
    if (event.type === "rm" && event.epoch > 0)
      kept = books.retired.filter(({ id }) => books.containers.has(id)).length;
  };
  await simulate({ scenario, onEvent });
  expect(kept).toBe(RETIRED_KEPT);
});
