import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../../shared/package-path.ts";
import { ALLOCATION_ELEMENTS } from "../../../shared/scenario/hadoop/fair-allocations.ts";
import * as keys from "../../../shared/scenario/hadoop/keys.ts";
import { LIMITS } from "../../../shared/scenario/limits.ts";
import { loadScenario } from "../../../shared/scenario/load.ts";
import { capacity, fair, files, HALVES } from "./support.ts";

const page = (name) => readFileSync(packagePath("docs", name), "utf8");

/** The cells of each row under a heading of the preemption guide that starts with a key. */
const rowsUnder = (heading) =>
  page("preemption.md")
    .split(`## ${heading}\n`)[1]
    .split("\n## ")[0]
    .split("\n")
    .filter((line) => line.startsWith("| `"))
    .map((line) =>
      line
        .split("|")
        .slice(1)
        .map((cell) => cell.trim().replaceAll("`", "")),
    );

const PREFIXES = {
  "P.": `${keys.RM}monitor.capacity.preemption.`,
  "C.": keys.CAPACITY,
  "Q.": `${keys.CAPACITY}root.a.`,
  "F.": keys.FAIR,
};
const inFull = (key) => key.replace(/^[PCQF]\./, (prefix) => PREFIXES[prefix]);
const keysOf = (table, prefix = "") => Object.values(table).map(([key]) => prefix + key);
const settingsOf = ({ preemption, scheduler }) => ({ preemption, scheduler });

/** What Hadoop's files would say for the guide's default, and for some other value. */
const asWritten = (value) => (value === "never" ? "9223372036854775807" : value);
const another = (value) =>
  ({ true: "false", false: "true", userlimit_first: "priority_first" })[value] ??
  (value.includes(".") ? "0.33" : "7");

const withCapacity = (key, value) => capacity(HALVES, key ? { [inFull(key)]: value } : {});
const withFair = (key, value) => {
  const element = key && !key.includes(".") ? `<${key}>${value}</${key}>` : "";
  const [top, inside] = key?.startsWith("default") ? [element, ""] : ["", element];
  return fair(`${top}<queue name="a">${inside}</queue>`, key && !element ? { [inFull(key)]: value } : {});
};

describe("the preemption guide", () => {
  test("lists every key that is read", () => {
    const listed = [...rowsUnder("Capacity scheduler"), ...rowsUnder("Fair scheduler")].map(([key]) =>
      inFull(key),
    );
    const fairKeys = [
      ...keysOf(keys.FAIR_PREEMPTION_KEYS),
      ...keysOf(keys.FAIR_KEYS),
      ...ALLOCATION_ELEMENTS,
    ];
    const read = [
      ...keysOf(keys.CAPACITY_PREEMPTION_KEYS),
      ...keysOf(keys.QUEUE_PREEMPTION_KEYS, PREFIXES["Q."]),
      ...fairKeys.filter((key) => /preempt|waitTime/i.test(key)),
    ];
    expect(read.filter((key) => !listed.includes(key))).toEqual([]);
  });

  test.each([
    ["Capacity scheduler", withCapacity],
    ["Fair scheduler", withFair],
  ])("%s: each key has an effect, and its default has none", async (heading, load) => {
    const plain = settingsOf(await load());
    for (const [key, byDefault] of rowsUnder(heading)) {
      if (byDefault !== "the parent's")
        expect(settingsOf(await load(key, asWritten(byDefault))), key).toEqual(plain);
      if (key.endsWith(".policies")) continue;
      expect(
        settingsOf(await load(key, byDefault === "the parent's" ? "0" : another(byDefault))),
        key,
      ).not.toEqual(plain);
    }
  });

  test("has the defaults of a scenario, and all its keys", async () => {
    const { preemption } = await loadScenario({});
    const set = Object.fromEntries(
      rowsUnder("In a scenario").map(([key, value]) => [`preemption.${key}`, value]),
    );
    expect((await loadScenario({ set })).preemption).toEqual(preemption);
    expect(Object.keys(set)).toHaveLength(Object.keys(preemption).filter((key) => key !== "hadoop").length);
  });

  test("names the scenario key that each of Hadoop's sets", () => {
    const tables = { ...keys.CAPACITY_PREEMPTION_KEYS, withinQueue: [] };
    for (const [heading, table] of [
      ["Capacity scheduler", tables],
      ["Fair scheduler", keys.FAIR_PREEMPTION_KEYS],
    ]) {
      const named = Object.fromEntries(
        rowsUnder(heading).map(([key, , inScenario]) => [inFull(key), inScenario]),
      );
      for (const [inScenario, [key]] of Object.entries(table)) if (key) expect(named[key]).toBe(inScenario);
    }
  });
});

test("the page of limits has each one", () => {
  const rows = Object.values(LIMITS).map(({ most, of }) => `| ${most.toLocaleString("en")} | ${of} |`);
  expect(
    page("limits.md")
      .split("## Commands")[0]
      .match(/^\| \d.*$/gm),
  ).toEqual(rows);
});

test("the examples of scenarios load", async () => {
  const examples = [...page("scenarios.md").matchAll(/```yaml\n(.*?)```/gs)];
  expect(examples).not.toEqual([]);
  for (const [, text] of examples) {
    expect((await loadScenario({ scenario: files({ "s.yaml": text })("s.yaml") })).apps).not.toEqual([]);
  }
});
