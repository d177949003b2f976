/** Input that has no end, or as good as none, through the built command and under caps on memory and time. */
import { gzipSync } from "node:zlib";
import { execa } from "execa";
import { expect, test } from "vitest";
import { SAMPLES } from "../../shared/scenario/samples.ts";
import { capacityXml } from "../../shared/scenario/support.ts";
import { BIN, scratch } from "../../support/cli.ts";
import { peakMbIn, REPORT_PEAK } from "../../support/peak-memory.ts";

const [HEAP_MB, PEAK_MB, TIMEOUT_MS] = [128, 256, 20_000];
const DEEP = 10_000;

const expectRefusal = (words, input, limit) => expectMistake(words, input, `over the limit .*${limit}`);

async function expectMistake(words, input, problem) {
  const command = [`--max-old-space-size=${HEAP_MB}`, ...REPORT_PEAK, BIN, "sim", ...words, "input"];
  const options = { cwd: scratch({ input }), timeout: TIMEOUT_MS, killSignal: "SIGKILL", reject: false };
  const { exitCode, stderr } = await execa(process.execPath, command, options);
  expect(stderr).toMatch(new RegExp(`input.*${problem}`));
  expect(stderr.length).toBeLessThan(3000);
  expect(exitCode).toBe(2);
  expect(peakMbIn(stderr)).toBeLessThan(PEAK_MB);
}

const laughs = (line) => Array.from({ length: 12 }, (_, level) => line(level + 1, level));

test.each([
  [
    "a trillion tasks",
    "cluster: { nodes: 2x8GB }\napps: [{ tasks: [{ count: 1000000000000, duration: 1s }] }]",
    "1,000,000,000 tasks",
  ],
  ["a billion nodes", "cluster: { nodes: 1000000000x1GB }", "200,000 nodes"],
  ["a storm of heartbeats", "cluster: { nodes: 20000x1GB, heartbeat: 1ms }", "heartbeats a second"],
  ["a deep tree", `scheduler: ${"{ queues: { q: ".repeat(DEEP)}{}${"} }".repeat(DEEP)}`, "levels of nesting"],
  [
    "aliases",
    ["a0: &a0 [x]", ...laughs((to, from) => `a${to}: &a${to} [${Array(9).fill(`*a${from}`)}]`)].join("\n"),
    "values in a scenario",
  ],
  [
    "copies of a dense megabyte",
    `a: &a [${"1,".repeat(5e5)}]\napps: [*a, *a, *a, *a]`,
    "values in a scenario",
  ],
  ["millions of values", `apps: [${"[],".repeat(3e6)}]`, "values in a scenario"],
  ["millions of blank lines", `${"\n".repeat(16e6)}apps: []`, "lines in a scenario file"],
  ["millions of commas", `apps: [${",".repeat(16e6)}]`, "values in a scenario"],
])("a scenario with %s is refused", (_, text, limit) => expectRefusal([], text, limit));

test.each([
  [
    "a deep fair tree",
    () => `<allocations>${'<queue name="q">'.repeat(DEEP)}${"</queue>".repeat(DEEP)}</allocations>`,
    "levels of nesting",
  ],
  [
    // Each key spells out its whole path, so this comes to 100 MB.
    "a deep capacity tree",
    () =>
      capacityXml(
        Object.fromEntries(
          Array.from({ length: DEEP }, (_, depth) => [`root${".q".repeat(depth)}.queues`, "q"]),
        ),
      ),
    "bytes of XML",
  ],
  [
    "entities of entities",
    () =>
      `<!DOCTYPE c [<!ENTITY e0 "x">${laughs((to, from) => `<!ENTITY e${to} "${`&e${from};`.repeat(9)}">`).join("")}]><configuration>&e12;</configuration>`,
    "on XML entities",
  ],
  [
    "one large entity",
    () =>
      `<!DOCTYPE c [<!ENTITY e "${"x".repeat(99_999)}">]><configuration>${"&e;".repeat(99_999)}</configuration>`,
    "bytes of XML",
  ],
])("XML with %s is refused", (_, text, limit) => expectRefusal(["--hadoop-conf"], text(), limit));

const MB = 1e6;
const aliases = (count) => `[${"*a,".repeat(count)}]`;

// With an error kept for each mistake, or a search for each alias or digit, none of these fits under the caps.
test.each([
  ["stray brackets", "]".repeat(MB), ":1: not valid YAML"],
  ["bad escapes", `name: "${"\\q".repeat(MB / 2)}"`, ":1: not valid YAML: Invalid escape"],
  ["wrong tasks", `a: &a { tasks: [${"1,".repeat(999)}] }\napps: ${aliases(999)}`, "must be a mapping"],
  ["aliases", `a: &a 1\nb: &b ${aliases(30_000)}\nc: *b`, "a: unknown key"],
  ["merges", `a: &a { k: [${"1,".repeat(9999)}] }\nb:\n${"- <<: *a\n".repeat(999)}`, "over the limit"],
  ["digits", `until: ${"1".repeat(MB)}x`, "must be a duration"],
  ["letters in a key", `? ${"k".repeat(MB)}\n: 1`, "unknown key; use one of"],
])("a small scenario full of %s gets a short refusal", (_, text, problem) =>
  expectMistake([], text, problem),
);

test.each([
  ["digits", capacityXml({ "root.queues": "a", "root.a.capacity": `${"1".repeat(MB)}x` })],
  [
    "spaces",
    `<allocations><queue name="a"><minResources>1${" ".repeat(MB)}x</minResources></queue></allocations>`,
  ],
])("XML with a value full of %s gets a short refusal", (_, text) =>
  expectMistake(["--hadoop-conf"], text, "must be"),
);

test("a speed at which no cluster could beat is refused", async () => {
  const options = { cwd: scratch({}), reject: false };
  const { exitCode, stderr } = await execa(
    process.execPath,
    [BIN, "run", "rebalance", "--speed", "1e9"],
    options,
  );
  expect([exitCode, stderr]).toEqual([
    2,
    expect.stringMatching(/--speed: over the limit .* heartbeats a second/),
  ]);
});

/** Gzip members follow one another, so this expands to a gigabyte of good records. */
function bomb(start, repeated) {
  const member = gzipSync(repeated.repeat(2 ** 20 / repeated.length));
  return Buffer.concat([gzipSync(start), ...Array(1000).fill(member)]);
}

const TRACES = ["SLS", "RUMEN", "SYNTH", "DYNOYARN", "SWIM", "SAVED_APPS", "LOG"];

test.each([...TRACES, "TOPOLOGY", "SAVED_NODES"])(
  "a gzip bomb of %s is refused, with line ends or none",
  async (name) => {
    const words = TRACES.includes(name) ? ["--nodes", "2x8GB", "--trace"] : ["rebalance", "--nodes"];
    const sample = SAMPLES[name];
    const fillers = [`${sample}\n`, sample.replaceAll("\n", " ")];
    await Promise.all(
      fillers.map((filler) => expectRefusal(words, bomb(sample, filler), "from each byte of a gzip")),
    );
  },
);
