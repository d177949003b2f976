import { expect, test } from "vitest";
import { Marks, selectVictims } from "../../services/rm/policies/hadoop/capacity/round/round.ts";
import { settingsOf, snapshotOf } from "./capacity-round.ts";
import { cases } from "./cases.ts";

const mapValues = (object, change) =>
  object && Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(key, value)]));

test.each(cases.filter(({ kind }) => !kind))("$topic: $id", (given) => {
  const settings = settingsOf(given);
  const marks = new Marks();
  const round = (atMs) => {
    const selection = selectVictims(snapshotOf(given, atMs), settings.hadoop);
    const verdicts = settings.observeOnly ? [] : marks.judge(selection, settings);
    marks.expire(atMs, settings.graceMs);
    const having = (wanted) =>
      verdicts.filter(({ action }) => action === wanted).map(({ occupant }) => occupant);
    return { warned: having("warn"), killed: having("kill"), queues: selection.partitions[0].root.all() };
  };

  const { warned, queues } = round(0);
  const count = (app, node) =>
    warned.filter((one) => one.appSerial === Number(app) && (!node || one.node === node)).length;
  const idealOf = (path, like) => {
    const { ideal } = queues.find(({ queue }) => queue.path === path);
    return Array.isArray(like) ? [ideal.memory, ideal.vcores] : ideal.memory;
  };
  expect({
    marked: mapValues(given.expect.marked, (app) => count(app)),
    markedOnNode: mapValues(given.expect.markedOnNode, (app, nodes) =>
      mapValues(nodes, (node) => count(app, node)),
    ),
    totalMarked: given.expect.totalMarked === undefined ? undefined : warned.length,
    ideal: mapValues(given.expect.ideal, idealOf),
  }).toEqual(given.expect);

  for (const later of given.later ?? []) {
    const { warned, killed } = round(later.atMs);
    expect({ atMs: later.atMs, newlyMarked: warned.length, killed: killed.length }).toMatchObject(later);
  }
});
