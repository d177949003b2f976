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

test("it keeps every record as it grows and shrinks", () => {
  const all = Array.from({ length: 3000 }, (_, index) => ({ id: idOf(index % 2, index % 7, index) }));
  const map = new ContainerMap(all);
  for (const [index, value] of all.entries()) {
    if (index % 100 === 0) expect(map.values().sort(byId)).toEqual(all.slice(index).sort(byId));
    expect(map.some((one) => one === value)).toBe(true);
    expect(map.remove(value.id)).toBe(value);
  }
  expect(map.some(() => true)).toBe(false);
});

test("one that is removed during a walk is not visited", () => {
  const map = new ContainerMap([0, 1].flatMap((epoch) => [1, 2, 11].map((n) => ({ id: idOf(epoch, 1, n) }))));
  const [first, second, third, ...others] = map.values();
  const visited = [];
  for (const value of map) {
    visited.push(value);
    for (const gone of [second, ...others]) map.remove(gone.id);
  }
  expect(visited).toEqual([first, third]);
});
