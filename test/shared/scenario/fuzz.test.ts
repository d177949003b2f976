import { writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../../shared/scenario/input-error.ts";
import { loadScenario, parseScenario, toDocument } from "../../../shared/scenario/load.ts";
import { SAMPLES } from "./samples.ts";
import { files } from "./support.ts";

const RUNS = Number(process.env.FUZZ_RUNS ?? 50);
const ODDITIES = [
  ...[
    "",
    " ",
    "\n",
    "\0",
    "\ufffd",
    "-1",
    "0",
    "0.5",
    "1e400",
    "99999999999999999999",
    ".inf",
    ".nan",
    "null",
    "true",
  ],
  ...[
    "[]",
    "{}",
    "[{}]",
    '"',
    '""',
    "a",
    "root",
    "a.b",
    "*",
    "%user",
    "__proto__",
    "constructor",
    "<",
    "&x;",
    "never",
  ],
];

/** Replaces, drops or repeats a few tokens. */
const mutationsOf = (text) => {
  const tokens = text.match(/"[^"\n]*"|[\w.%-]+|\s+|./gs);
  const words = [...tokens.keys()].filter((index) => /\w/.test(tokens[index]));
  const where = fc.oneof(
    { weight: 5, arbitrary: fc.constantFrom(...words) },
    { weight: 1, arbitrary: fc.nat(tokens.length - 1) },
  );
  const edits = fc.array(
    fc.tuple(
      where,
      fc.oneof(
        fc.constantFrom(...ODDITIES),
        fc.constantFrom(...words).map((index) => tokens[index]),
      ),
    ),
    { minLength: 1, maxLength: 2 },
  );
  return fc
    .noBias(edits)
    .map((list) => list.reduce((all, [index, token]) => all.with(index, token), tokens).join(""));
};

const asTrace = (path) => ({ trace: path, nodes: "4x16GB" });
const asConf = (path) => ({ hadoopConf: [path] });
const asNodes = (path) => ({ nodes: path });

test.each([
  ["SCENARIO", (path) => ({ scenario: path })],
  ["CAPACITY", asConf],
  ["FAIR", asConf],
  ["TOPOLOGY", asNodes],
  ["SAVED_NODES", asNodes],
  ["SLS", (path) => ({ trace: path })],
  ["LOG", (path) => ({ trace: path })],
  ...["RUMEN", "SYNTH", "DYNOYARN", "SWIM", "SAVED_APPS"].map((name) => [name, asTrace]),
])(
  "a damaged %s is refused, or gives a scenario that can be saved",
  { timeout: 600_000 },
  async (name, inputOf) => {
    const path = files()("input");
    const outcomes = new Set();
    const holds = async (text) => {
      writeFileSync(path, text);
      const loaded = await loadScenario(inputOf(path)).catch((error) =>
        error instanceof InputError ? undefined : Promise.reject(error),
      );
      outcomes.add(Boolean(loaded));
      if (loaded) expect(parseScenario(toDocument(loaded)).apps).toHaveLength(loaded.apps.length);
    };
    await fc.assert(fc.asyncProperty(mutationsOf(SAMPLES[name]), holds), {
      seed: 1,
      numRuns: RUNS,
      endOnFailure: true,
    });
    expect(outcomes).toContain(true);
  },
);
