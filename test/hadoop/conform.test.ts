import { expect, test } from "vitest";
import { usurp } from "../support/cli.ts";
import { distributedShell, javaEnvironment, politeClient } from "./java.ts";

async function conform(cases, client) {
  const { stdout } = await usurp(["conform", "--hadoop", "--case", cases.join(), "--json", "--", ...client], {
    env: javaEnvironment(),
  });
  return JSON.parse(stdout);
}

test("the example AM passes", { timeout: 600_000 }, async () => {
  const cases = ["race.kill-during-fetch", "resync.before-fetch", "notice.strict", "notice.negotiable"];
  expect(await conform(cases, await politeClient(2, "sleep 600"))).toMatchObject({
    counts: { pass: 4 },
    score: { notices: 2, honoured: 2 },
  });
});

test("DistributedShell is warned for ignoring a notice, and then failing its app", {
  timeout: 600_000,
}, async () => {
  expect(await conform(["notice.strict"], distributedShell(1, "sleep 600"))).toMatchObject({
    cases: [{ verdict: "warn", rules: [20, 22] }],
    score: { notices: 1, honoured: 0 },
  });
});
