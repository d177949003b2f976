import { expect, test } from "vitest";
import { BuiltInAm } from "../../../services/am/builtin-am.ts";
import { simulate } from "../../support/sim.ts";
import { Rogue } from "./rogue.ts";

const SEEDS = 40;

/** An honest app, in its own queue, beside one whose AM sends nonsense. */
async function besideRogue(seed, poses) {
  const rogues = [];
  const createAm = (context, job) =>
    job.name === "rogue"
      ? rogues[rogues.push(new Rogue(context, seed, poses)) - 1]
      : new BuiltInAm(context, job);
  const eavesdropper = {
    value: (value) => value,
    message(message) {
      if (message.kind === "reply" || message.call === "submitApplication") rogues.at(-1)?.hear(message.body);
      return message;
    },
  };
  const scenario = {
    seed,
    until: "1m",
    cluster: { nodes: "2x4GB" },
    scheduler: { queues: { a: {}, b: {} } },
    preemption: { grace: "2s" },
    apps: [
      { name: "honest", queue: "a", tasks: [{ count: 6, duration: "10s" }] },
      { name: "rogue", queue: "b", am: { unmanaged: true } },
    ],
  };
  const { summary } = await simulate(scenario, { createAm, transcoder: eavesdropper });
  return { summary, refusals: rogues.flatMap((rogue) => [...rogue.refusals]) };
}

test("an AM that makes any call in any order is refused with reasons, and harms nobody else", async () => {
  const refusals = new Set();
  for (let seed = 1; seed <= SEEDS; seed++) {
    const run = await besideRogue(seed, []);
    expect(run.summary.violations, `seed ${seed}`).toEqual([]);
    expect(run.summary.jobs.honest.finalStatus, `seed ${seed}`).toBe("SUCCEEDED");
    for (const name of run.refusals) refusals.add(name);
  }
  expect([...refusals]).toEqual(
    expect.arrayContaining([
      "AccessControlException",
      "ApplicationMasterNotRegisteredException",
      "InvalidApplicationMasterRequestException",
      "ApplicationAttemptNotFoundException",
      // Which flaw of an allocate comes first is a matter of chance.
      expect.stringMatching(/^Invalid(ContainerRelease|(Label)?ResourceRequest)Exception$/),
    ]),
  );
});

test("every actor carries on when a client and an NM send nonsense too", async () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { summary } = await besideRogue(seed, ["client9", "nm9"]);
    expect(summary.endReason, `seed ${seed}`).toBe("until");
    expect(summary.counts["invalid-transition"], `seed ${seed}`).toBeUndefined();
  }
});
