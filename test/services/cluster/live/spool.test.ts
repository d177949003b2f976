import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Merge } from "../../../../services/cluster/live/merge.ts";
import { readSpool, spoolWriter } from "../../../../services/cluster/live/spool.ts";
import { scratch } from "../../../support/cli.ts";
import { PATIENTLY } from "../../../support/nats.ts";

test("a turn that a kill cut short is skipped, and those around it are read, however long", async () => {
  const place = { spoolFile: join(scratch(), "spool") };
  const heard = [];
  onTestFinished(
    readSpool(place, { hear: ({ host }) => heard.push(host), caughtUp() {}, failed: expect.unreachable }),
  );
  const writer = spoolWriter(place);
  writer.append({ host: "first" });
  appendFileSync(place.spoolFile, '\n{"host":"killed","events":[');
  writer.append({ host: "long", events: ["é".repeat(3e6)] });
  writer.append({ host: "last" });
  writer.close();
  await expect.poll(() => heard, PATIENTLY).toEqual(["first", "long", "last"]);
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
