import fc from "fast-check";
import { expect, test } from "vitest";
import { ContainerMap } from "../../../shared/protocol/container-map.ts";
import { containerId, containerIdPrefix } from "../../../shared/protocol/ids.ts";

const idOf = (epoch, app, number) =>
  containerId(containerIdPrefix(`application_1_000${app}`, 1, epoch), number);
const byId = (one, other) => (one.id < other.id ? -1 : 1);

test("it holds what a Map would, for ids of any epoch and for text that is no id", () => {
  const id = fc.oneof(
    fc.tuple(fc.nat(2), fc.nat(1), fc.nat(12)).map((parts) => idOf(...parts)),
    fc.constantFrom("", "0", "D", ":", "__proto__"),
  );
  const property = fc.property(fc.array(id, { size: "large" }), (ids) => {
    const [ours, model] = [new ContainerMap(), new Map()];
    for (const id of ids) {
      const known = model.get(id);
      expect(ours.get(id)).toBe(known);
      expect(ours.remove(id)).toBe(known);
      if (!model.delete(id)) ours.add(model.set(id, { id }).get(id));
      expect(ours.size).toBe(model.size);
    }
    expect(ours.values().sort(byId)).toEqual([...model.values()].sort(byId));
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("an attempt's containers are listed in the order that they were granted", () => {
  const granted = Array.from({ length: 25 }, (_, index) => ({ id: idOf(0, 1, index + 1) }));
  expect(new ContainerMap(granted).values()).toEqual(granted);
});

test("one that is removed during a walk is not visited", () => {
  const all = [0, 1].flatMap((epoch) => [1, 2, 11].map((number) => ({ id: idOf(epoch, 1, number) })));
  const map = new ContainerMap(all);
  const visited = [];
  for (const value of map) {
    visited.push(value);
    for (const gone of [all[1], all[2], all[4]]) map.remove(gone.id);
  }
  expect(visited).toEqual([all[0], all[3], all[5]]);
});
