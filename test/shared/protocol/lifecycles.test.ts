import { describe, expect, test } from "vitest";
import { transition } from "xstate";
import { LIFECYCLES } from "../../../services/chaos/coverage.ts";

describe.each(LIFECYCLES.map((lifecycle) => [lifecycle.machine.id, lifecycle]))("%s", (_name, lifecycle) => {
  const { machine, states, events } = lifecycle;
  const pairs = states.flatMap((state) => events.map((event) => [state, event]));

  test("the table and the machine agree on every pair, and only an undeclared one is reported", () => {
    for (const [state, type] of pairs) {
      const snapshot = machine.resolveState({ value: state });
      const subject = { id: "x", state };
      const reported = [];
      lifecycle.fire(subject, type, { emit: (event) => reported.push(event) });
      expect(subject.state, `${type} in ${state}`).toBe(transition(machine, snapshot, { type })[0].value);
      const declared = type in (machine.config.states[state].on ?? {});
      expect(reported, `${type} in ${state}`).toHaveLength(declared ? 0 : 1);
    }
  });

  test("every state can be reached", () => {
    const reached = new Set([machine.config.initial]);
    for (const state of reached) {
      for (const event of events)
        if (states.includes(lifecycle.outcome(state, event))) reached.add(lifecycle.outcome(state, event));
    }
    expect([...reached].sort()).toEqual([...states].sort());
  });
});

function diagram(lifecycle) {
  const { machine, states, events } = lifecycle;
  const leadingTo = (from, outcome) =>
    events.filter((event) => lifecycle.outcome(from, event) === outcome).join(", ");
  const arrows = states.flatMap((from) =>
    states.filter((to) => leadingTo(from, to)).map((to) => `  ${from} --> ${to}: ${leadingTo(from, to)}`),
  );
  const ignored = states
    .filter((state) => leadingTo(state, "ignored"))
    .map((state) => `| ${state} | ${leadingTo(state, "ignored")} |`);
  const picture = ["```mermaid", "stateDiagram-v2", `  [*] --> ${machine.config.initial}`, ...arrows, "```"];
  return [`## ${machine.id}`, "", ...picture, "", "| State | Ignores |", "|---|---|", ...ignored, ""].join(
    "\n",
  );
}

test("the lifecycles page is drawn from the machines", async () => {
  const introduction = `# Lifecycles

Each lifecycle is an XState machine, enforced on every transition. An event in a state is a transition, a declared
ignore, or a violation that fails the run. This page is drawn from the machines: \`npm test -- --update\` redraws it.
`;
  await expect([introduction, ...LIFECYCLES.map(diagram)].join("\n")).toMatchFileSnapshot(
    "../../../docs/lifecycles.md",
  );
});
