import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { simulate } from "../../../../services/api/index.ts";
import { Merge } from "../../../../services/cluster/live/merge.ts";
import { readSpool, spoolWriter } from "../../../../services/cluster/live/spool.ts";
import { packTurn, unpackTurn } from "../../../../services/cluster/live/turn-codec.ts";
import { scratch } from "../../../support/cli.ts";
import { PATIENTLY } from "../../../support/nats.ts";

test("a turn that a kill cut short is skipped, and those around it are read, however long", async () => {
  const place = { spoolFile: join(scratch(), "spool") };
  const heard = [];
  onTestFinished(
    readSpool(place, { hear: ({ host }) => heard.push(host), caughtUp() {}, failed: expect.unreachable }),
  );
  const writer = spoolWriter(place);
  writer.append({ host: "first", events: [] });
  const whole = readFileSync(place.spoolFile, "latin1").replace(/=*\n$/, "");
  for (let end = 1; end < whole.length; end++) appendFileSync(place.spoolFile, whole.slice(0, end));
  writer.append({ host: "long", events: [{ type: "app", name: "é".repeat(3e6) }] });
  writer.append({ host: "last", events: [] });
  writer.close();
  await expect.poll(() => heard, PATIENTLY).toEqual(["first", "long", "last"]);
});

test("the spool gives back each event as the log would have it", async () => {
  const events = [];
  for (const scenario of ["yarn-1408", "yarn-4390", "am-churn"]) {
    await simulate({ scenario, onEvent: (event) => events.push(event) });
  }
  const types = new Set(events.map(({ type }) => type));
  expect([...types]).toEqual(
    expect.arrayContaining(["container", "process", "heard", "ask", "blocked", "hold"]),
  );
  expect(JSON.stringify(unpackTurn(packTurn({ events })).events)).toBe(JSON.stringify(events));
});

test("the log is in order of time, and events of one time keep the order of their causes", () => {
  const log = [];
  const merge = new Merge(({ name }) => log.push(name));
  for (const [name, t] of Object.entries({ cause: 5, later: 9, earlier: 2, effect: 5 }))
    merge.add({ name, t });
  merge.releaseThrough(8);
  expect(log).toEqual(["earlier", "cause", "effect"]);
  merge.releaseThrough(Infinity);
  expect(log.slice(3)).toEqual(["later"]);
});
