import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { loadScenario } from "../../../shared/scenario/load.ts";
import { SLS, SWIM, SYNTH, sampleLog } from "./samples.ts";
import { capacityXml, files, refusal, traced, xml } from "./support.ts";

const DEEP = 10_000;
const laughs = (line) => Array.from({ length: 12 }, (_, level) => line(level + 1, level));
const include = (level) => `<xi:include href="${level}.xml"/>`;
const chain = Array.from({ length: 200 }, (_, depth) => [`root${".q".repeat(depth)}.queues`, "q"]);

test.each([
  ["a billion apps", "scenario", "apps: [{ count: 1000000000 }]", "500,000 apps"],
  ["a billion nodes", "scenario", "faults: [{ at: 0s, do: add, nodes: 1000000000x1GB }]", "200,000 nodes"],
  ["a YAML alias of itself", "scenario", "apps: &a [*a]", "levels of nesting"],
  ["a deep capacity tree", "hadoopConf", capacityXml(Object.fromEntries(chain)), "50 levels of queues"],
  ["too many elements", "hadoopConf", `<configuration>${"<a/>".repeat(1e6)}</configuration>`, "XML elements"],
  ["includes", "hadoopConf", `<configuration>${include(12)}</configuration>`, "1,000 included files"],
  [
    "variables",
    "hadoopConf",
    xml({ "yarn.acl.enable": `$\{yarn.acl.enable}`.repeat(2) }),
    "variable substitutions",
  ],
  ["a trillion SLS tasks", "trace", SLS.replace('"count": 3', '"count": 1e12'), "1,000,000,000 tasks"],
  ["a billion SLS nodes", "trace", SLS.replace('"num.nodes": 4', '"num.nodes": 1e9'), "200,000 nodes"],
  ["the same SLS nodes again and again", "trace", '{"num.nodes": 50000}'.repeat(100), "200,000 nodes"],
  ["a billion SYNTH tasks", "trace", SYNTH.replace('"val": 4', '"val": 1e9'), "task groups"],
  ["an exabyte of SWIM", "trace", SWIM.replace("402653184", "1e18"), "1,000,000,000 tasks"],
  ["deep JSON", "trace", '{"a":'.repeat(DEEP), "levels of nesting"],
  ["deep lists in JSON", "trace", `{"a":${"[".repeat(DEEP)}`, "levels of nesting"],
  ["an endless line of a log", "trace", sampleLog().text() + "x".repeat(17 << 20), "bytes in a line"],
])("%s: refused, with the limit", async (_, flag, content, limit) => {
  const included = laughs((to, from) => [
    `${to}.xml`,
    `<configuration>${from ? include(from).repeat(9) : ""}</configuration>`,
  ]);
  const path = files({ input: content, ...Object.fromEntries(included) })("input");
  const message = await refusal(
    loadScenario({ [flag]: flag === "hadoopConf" ? [path] : path, nodes: "2x8GB" }),
  );
  expect(message).toMatch(new RegExp(`over the limit .*${limit}`));
});

test("a small gzip file is read whole, however well it packs", async () => {
  const trace = gzipSync(`${SWIM}${"\n".repeat(1 << 20)}job2\t9\t4\t0\t0\t0\n`);
  expect((await traced(trace, { nodes: "2x8GB" })).apps).toHaveLength(3);
});

test("a deep tree in a flag is refused, with the limit", async () => {
  const set = { scheduler: `${"{ queues: { q: ".repeat(DEEP)}{}${"} }".repeat(DEEP)}` };
  expect(await refusal(loadScenario({ set }))).toMatch(
    /^--set: scheduler: over the limit .* levels of nesting/,
  );
});
