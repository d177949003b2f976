import { expect, test } from "vitest";
import { loadScenario } from "../../../shared/scenario/load.ts";
import { files, refusal } from "./support.ts";

const BASE = `cluster: { nodes: 2x8GB }
scheduler: { queues: { batch: { capacity: 50 }, serve: { capacity: 50 } } }
apps: [{ name: etl, queue: batch }]
`;
const load = (line, base = BASE) => loadScenario({ scenario: files({ "s.yaml": base + line })("s.yaml") });
const matching = (fields) => `expect: { events: [{ match: { ${fields} }, count: 0 }] }`;
const when = (fields) => `faults: [{ when: { ${fields} }, do: kill, target: rm }]`;

test.each([
  [matching("type: notice, fro: x"), "match.fro: no notice event has this field; did you mean for?"],
  [matching("type: submitt"), "did you mean submit?"],
  [matching("type: banana"), "no event has this type; use one of container"],
  [matching("nodee: n1"), "did you mean node?"],
  [matching("type: container, to: ALOCATED"), "did you mean ALLOCATED?"],
  [matching("type: container, am: no"), "must be true or false"],
  [matching("type: notice, for: root.srve"), "did you mean root.serve?"],
  [matching("type: app, name: elt"), "did you mean etl?"],
  [when("type: attempt, state: running"), "did you mean RUNNING?"],
  [when("type: message, call: alocate"), "did you mean allocate?"],
  [when("type: notice, dealy: 1s"), "did you mean delay?"],
  [when("type: container, name: elt"), 'when.name: there is no app "elt"; did you mean etl?'],
  [when("type: container, queue: batch"), "did you mean root.batch?"],
  [when("type: notice, for: root.srve"), "did you mean root.serve?"],
  ["faults: [{ at: 1s, do: network, call: alocate }]", "did you mean allocate?"],
  ["expect: { preemption: { kiled: 0 } }", "expect.preemption.kiled: unknown key; did you mean killed?"],
  ["expect: { preemption: { killed: { mx: 0 } } }", "killed.mx: unknown key"],
  ["expect: { evnts: [] }", "did you mean events?"],
  ["expect: { constructor: 1 }", "unknown key"],
  ["expect: { endMs: soon }", "must be a number"],
  ["expect: { findings: [lop] }", "did you mean loop?"],
  ["expect: { counts: { stal: 0 } }", "did you mean stall?"],
  ["expect: { jobs: { etl: { state: FINSHED } } }", "did you mean FINISHED?"],
  ["expect: { jobs: { elt: { attempts: 1 } } }", "did you mean etl?"],
  ["expect: { queues: { serve: { usedMb: 0 } } }", "did you mean root.serve?"],
  ["expect: { byPolicy: { hadoop: { taks: { done: 0 } } } }", "did you mean tasks?"],
  ["expect: { byPolicy: { hadoop: { queues: { root.bach: {} } } } }", "did you mean root.batch?"],
])("refuses %s", async (line, advice) => {
  const message = await refusal(load(line));
  expect(message).toMatch(/^s\.yaml:4: /);
  expect(message).toContain(advice);
});

test("a queue that can be created on the fly may be expected", async () => {
  const base = "cluster: { nodes: 2x8GB }\nscheduler: { type: fair, queues: { users: { template: {} } } }\n";
  const scenario = await load("expect: { queues: { root.users.ann: { usedMb: 1GB } } }", base);
  expect(scenario.expect.summary).toEqual({ queues: { "root.users.ann": { usedMb: 1024 } } });
});

test("a cluster that stays up waits for apps and nodes, but not for RMs or queues", async () => {
  const standing = (line) =>
    loadScenario({ scenario: files({ "s.yaml": BASE + line })("s.yaml") }, { standing: true });
  const { notes } =
    await standing(`faults: [{ when: { type: app, name: elt }, do: partition, target: "am:elt", from: "nm:n3" }]
expect: { jobs: { elt: { attempts: 1 } } }`);
  expect(notes).toEqual([
    "There is no am:elt yet. If none is to come, did you mean am:etl?",
    "There is no nm:n3 yet. If none is to come, did you mean nm:n1?",
    'There is no app "elt" yet. If none is to come, did you mean etl?',
  ]);
  expect(await refusal(standing('faults: [{ at: 1s, do: kill, target: "rm:2" }]'))).toContain("no rm:2");
  expect(await refusal(standing(when("type: container, queue: root.bach")))).toContain(
    "did you mean root.batch?",
  );
});
