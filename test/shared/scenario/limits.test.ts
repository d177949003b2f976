import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { loadScenario } from "../../../shared/scenario/load.ts";
import { SLS, SWIM, SYNTH, sampleLog } from "./samples.ts";
import { capacityXml, files, refusal, xml } from "./support.ts";

const DEEP = 10_000;
const laughs = (line) => Array.from({ length: 12 }, (_, level) => line(level + 1, level));
const include = (level) => `<xi:include href="${level}.xml"/>`;
/** Gzip members follow one another, so this expands to gigabytes. */
const endless = (start, filler) =>
  Buffer.concat([gzipSync(start), ...Array(4000).fill(gzipSync(Buffer.alloc(1 << 20, filler)))]);
const chain = Array.from({ length: 200 }, (_, depth) => [`root${".q".repeat(depth)}.queues`, "q"]);

test.each([
  [
    "a trillion tasks",
    "scenario",
    "apps: [{ tasks: [{ count: 1000000000000, duration: 1s }] }]",
    "1,000,000,000 tasks",
  ],
  ["a billion apps", "scenario", "apps: [{ count: 1000000000 }]", "1,000,000 apps"],
  ["a billion nodes", "scenario", "faults: [{ at: 0s, do: add, nodes: 1000000000x1GB }]", "200,000 nodes"],
  [
    "a deep tree in YAML",
    "scenario",
    `scheduler: ${"{ queues: { q: ".repeat(DEEP)}{}${"} }".repeat(DEEP)}`,
    "levels of nesting",
  ],
  [
    "YAML aliases",
    "scenario",
    ["a0: &a0 [x]", ...laughs((to, from) => `a${to}: &a${to} [${Array(9).fill(`*a${from}`)}]`)].join("\n"),
    "values in a scenario",
  ],
  ["a YAML alias of itself", "scenario", "apps: &a [*a]", "levels of nesting"],
  [
    "a deep fair tree",
    "hadoopConf",
    `<allocations>${'<queue name="q">'.repeat(DEEP)}${"</queue>".repeat(DEEP)}</allocations>`,
    "levels of nesting",
  ],
  ["a deep capacity tree", "hadoopConf", capacityXml(Object.fromEntries(chain)), "50 levels of queues"],
  [
    "XML entities",
    "hadoopConf",
    `<!DOCTYPE c [<!ENTITY e0 "x">${laughs((to, from) => `<!ENTITY e${to} "${`&e${from};`.repeat(9)}">`).join("")}]><configuration>&e12;</configuration>`,
    "on XML entities",
  ],
  [
    "one large entity",
    "hadoopConf",
    `<!DOCTYPE c [<!ENTITY e "${"x".repeat(99_999)}">]><configuration>${"&e;".repeat(99_999)}</configuration>`,
    "bytes of XML",
  ],
  ["includes", "hadoopConf", `<configuration>${include(12)}</configuration>`, "1,000 included files"],
  [
    "variables",
    "hadoopConf",
    xml({ "yarn.acl.enable": `$\{yarn.acl.enable}`.repeat(2) }),
    "variable substitutions",
  ],
  ["a trillion SLS tasks", "trace", SLS.replace('"count": 3', '"count": 1e12'), "1,000,000,000 tasks"],
  ["a billion SLS nodes", "trace", SLS.replace('"num.nodes": 4', '"num.nodes": 1e9'), "200,000 nodes"],
  ["a billion SYNTH tasks", "trace", SYNTH.replace('"val": 4', '"val": 1e9'), "task groups"],
  ["an exabyte of SWIM", "trace", SWIM.replace("402653184", "1e18"), "1,000,000,000 tasks"],
  ["deep JSON", "trace", '{"a":'.repeat(DEEP), "levels of nesting"],
  ["an endless gzip of JSON", "trace", endless('{"a":', " "), "from each byte of a gzip"],
  ["an endless gzip of SWIM", "trace", endless(SWIM, `${"#".repeat(999)}\n`), "from each byte of a gzip"],
  ["an endless line of a log", "trace", endless(sampleLog().text(), "x"), "bytes in a line"],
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
