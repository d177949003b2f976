import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { planner } from "../../../services/chaos/plan.ts";
import { simulateScenario } from "../../../services/cluster/simulate.ts";
import { decode, encode, pack, unpack } from "../../../shared/runtime/nats/codec.ts";
import { InputError } from "../../../shared/scenario/input-error.ts";
import { scratch } from "../../support/cli.ts";
import { simulate } from "../../support/sim.ts";

const SMALL = { cluster: { nodes: "2x4GB" }, apps: [{ name: "a", tasks: [{ count: 9, duration: "10s" }] }] };

function frozen(value) {
  if (!Object.isFrozen(value)) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

const OVER_THE_WIRE = {
  value: (value) => unpack(pack(value)),
  message(message) {
    const decoded = decode(message, encode(message, undefined));
    if (!decoded.message) throw new Error(`${message.call} ${message.kind}: ${decoded.reason}`);
    return decoded.message;
  },
};

async function logOf(scenario, modes) {
  const lines = [];
  await simulateScenario(scenario, { ...modes, onEvent: (event) => lines.push(JSON.stringify(event)) });
  return lines.join("\n");
}

test.each([
  ["again", {}],
  ["with no beat skipped", { everyBeat: true }],
  ["with each message frozen once it is sent", { transcoder: { message: frozen, value: frozen } }],
  ["with everything encoded and decoded", { transcoder: OVER_THE_WIRE }],
])("a seed gives the same log %s", async (_, modes) => {
  const plan = await planner({});
  for (let seed = 1; seed <= 25; seed++) {
    const scenario = await plan(seed);
    expect(await logOf(scenario, modes), `seed ${seed}`).toBe(await logOf(scenario, {}));
  }
});

test("another seed gives another log", async () => {
  const [one, other] = [await simulate({ ...SMALL, seed: 1 }), await simulate({ ...SMALL, seed: 2 })];
  expect(one.events).not.toEqual(other.events);
});

test("apps are submitted in order, once each, over a bad network", async () => {
  const apps = [{ name: "a", count: 12, every: "200ms", tasks: [{ duration: "1s" }] }];
  const faults = [{ at: "0s", do: "network", drop: 0.3, duplicate: 0.5, jitter: "3s", for: "1m" }];
  const { events, summary } = await simulate({ ...SMALL, apps, faults });
  expect(events.filter(({ type }) => type === "submit").map(({ name }) => name)).toEqual(
    Object.keys(summary.jobs),
  );
  expect(summary.apps).toMatchObject({ submitted: 12, succeeded: 12 });
});

test("a run folder holds the whole log and the summary", async () => {
  const out = join(scratch(), "new", "run");
  const { events, summary } = await simulate(SMALL, { out });
  expect(readdirSync(out)).toEqual([
    "events.jsonl",
    "jobruntime.csv",
    "scenario.yaml",
    "sources.json",
    "summary.json",
  ]);
  expect(
    readFileSync(join(out, "events.jsonl"), "utf8")
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual(events);
  expect(JSON.parse(readFileSync(join(out, "summary.json"), "utf8"))).toEqual(summary);
});

test("a folder that is in use is refused and left alone", async () => {
  const out = scratch({ mine: "" });
  await expect(simulate(SMALL, { out })).rejects.toThrow(InputError);
  await expect(simulate(SMALL, { out: join(out, "mine") })).rejects.toThrow(InputError);
  expect(readdirSync(out)).toEqual(["mine"]);
});

test.each([
  ["an AM that is a command", { apps: [{ am: { command: "true" } }] }],
  ["a policy that is not there", { policy: "./nowhere.js" }],
])("%s is refused before any folder is made", async (_, change) => {
  const out = join(scratch(), "run");
  await expect(simulate({ ...SMALL, ...change }, { out })).rejects.toThrow(InputError);
  expect(existsSync(out)).toBe(false);
});

test("a long simulation lets a signal in, and ends in good order", async () => {
  const controller = new AbortController();
  setImmediate(() => controller.abort());
  const { summary } = await simulate({ ...SMALL, until: "100000d" }, { signal: controller.signal });
  expect(summary.endReason).toBe("interrupted");
});
