import fc from "fast-check";
import { expect, test } from "vitest";
import { beatPhaseMs } from "../../../../shared/runtime/random.ts";
import { MemoryJournal, MemoryStore } from "../../../../shared/runtime/sim/storage.ts";
import { ping, toyWorld } from "../toys.ts";

const END_MS = 200;

test("every actor beats on its phase for as long as it lives, and time never goes back", () => {
  const life = fc.record({
    periodMs: fc.constantFrom(7, 10, 30),
    bornMs: fc.nat(150),
    spanMs: fc.integer({ min: 1, max: 100 }),
  });
  const property = fc.property(fc.array(life, { maxLength: 12 }), (lives) => {
    const { simulation, spawn, at, runUntil } = toyWorld();
    const beats = [];
    lives.forEach(({ periodMs, bornMs, spanMs }, index) => {
      const hooks = {
        start: (context) => context.beatEvery(periodMs),
        beat: (context) => beats.push([index, context.now()]),
      };
      at(bornMs, () => spawn(`nm${index}`, hooks));
      at(bornMs + spanMs, () => simulation.kill(`nm${index}`));
    });
    runUntil(END_MS);
    const times = beats.map(([, atMs]) => atMs);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    lives.forEach(({ periodMs, bornMs, spanMs }, index) => {
      const alive = Array.from({ length: spanMs }, (_, ms) => bornMs + ms).filter((ms) => ms < END_MS);
      const due = alive.filter((ms) => ms % periodMs === beatPhaseMs(1, `nm${index}`, periodMs));
      expect(beats.filter(([who]) => who === index).map(([, atMs]) => atMs)).toEqual(due);
    });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a quiet beat is only heard, unless a fault touches its link", () => {
  const { simulation, spawn, at, runUntil } = toyWorld();
  const seconds = { real: [], heard: [] };
  const note = (list, ms) => list.push(Math.floor(ms / 1000));
  spawn("rm1", {
    start: (context) => context.emit({ type: "rm", state: "active", epoch: 0 }),
    listener: () => ({ hearQuietly: (nowMs) => note(seconds.heard, nowMs) > 0 }),
  });
  spawn("nm1", {
    start: (context) => context.beatEvery(1000),
    beat: (context) => note(seconds.real, context.now()),
    idle: () => true,
  });
  const rule = { targets: ["nm1"], peers: "others", drop: 1, duplicate: 0, delayMs: 0, jitterMs: 0 };
  at(3000, () => simulation.setNetwork([rule]));
  at(5000, () => simulation.setNetwork([]));
  runUntil(8000);
  expect(seconds).toEqual({ real: [0, 3, 4, 5], heard: [1, 2, 6, 7] });
});

test("actors that answer each other for ever are stopped with an error", () => {
  const { spawn, runUntil } = toyWorld();
  const message = ping("nm1", "nm1");
  const send = (context) => context.send(message);
  spawn("nm1", { start: send, receive: send });
  expect(() => runUntil(1000)).toThrow("stuck at 0 ms");
});

test("the journal fences a stale writer, and reads on after a trim", () => {
  const journal = new MemoryJournal((value) => value);
  const results = [];
  for (const last of [0, 1, 1, 2]) journal.append(last, `after ${last}`, (outcome) => results.push(outcome));
  journal.trim(2);
  for (const after of [0, 2, 3])
    journal.read(after, (entries) => results.push(entries.map(({ sequence }) => sequence)));
  expect(results).toEqual(["stored", "stored", "fenced", "stored", [2, 3], [3], []]);
});

test("the store keeps the highest version until its owner is dropped", () => {
  const store = new MemoryStore((value) => value);
  const results = [];
  const get = () => store.get("app", "task", ({ value }) => results.push(value));
  for (const version of [2, 1, 2])
    store.put("app", "task", version, results.length, (outcome) => results.push(outcome));
  get();
  store.drop("app");
  get();
  expect(results).toEqual(["stored", "fenced", "stored", 2, undefined]);
});
