import { expect, test } from "vitest";
import { EndedContainers } from "../../../services/nm/ended-containers.ts";

function afterFiveMinutes(everyMs) {
  const ended = new EndedContainers();
  const times = Array.from({ length: 300_000 / everyMs }, (_, index) => index * everyMs);
  for (const atMs of times) ended.add({ containerId: `c${atMs}` }, "app", {}, atMs);
  return { ended, forgotten: times.filter((atMs) => !ended.get(`c${atMs}`)), count: times.length };
}

test("a quiet node remembers every ending for as long as its grant could be used", () => {
  expect(afterFiveMinutes(10_000).forgotten).toEqual([]);
});

test("a busy node keeps at most a minute of endings, and voids every grant that it could have forgotten", () => {
  const { ended, forgotten, count } = afterFiveMinutes(100);
  expect(count - forgotten.length).toBeLessThanOrEqual(602);
  expect(ended.forgottenUpToMs).toBeGreaterThanOrEqual(forgotten.at(-1));
  expect(ended.forgottenUpToMs).toBeLessThan(270_000);
});

test("it knows which grants have started, in whatever order they came", () => {
  const ended = new EndedContainers();
  for (const serial of [5, 9, 2, 7]) ended.noteStart(serial);
  ended.add({ containerId: "turns the generations" }, "app", {}, 700_000);
  for (const serial of [8, 1]) ended.noteStart(serial);
  const serials = Array.from({ length: 11 }, (_, serial) => serial);
  expect(serials.filter((serial) => ended.wasStarted(serial))).toEqual([1, 2, 5, 7, 8, 9]);
});

test("each of many endings is found with its own status and starter", () => {
  const ended = new EndedContainers();
  const all = Array.from({ length: 200 }, (_, n) => ({
    status: { containerId: `c${n}`, state: "COMPLETE", exitStatus: n, diagnostics: `why ${n}` },
    app: `app${n % 3}`,
    startedBy: { n },
  }));
  for (const { status, app, startedBy } of all) ended.add(status, app, startedBy, 0);
  expect(all.map(({ status }) => ended.get(status.containerId))).toEqual(all);
  expect([ended.get("c"), ended.get("c200")]).toEqual([undefined, undefined]);
});
