import { expect, test } from "vitest";
import { hadoopScenario, runnableHadoopCases } from "../../../../services/conformance/hadoop/cases.ts";
import { usurp } from "../../../support/cli.ts";

test("every case that fits a Hadoop app is a scenario that leaves the app to the client", () => {
  const scenarios = runnableHadoopCases({}).map(hadoopScenario);
  expect(scenarios).toHaveLength(30);
  for (const scenario of scenarios) {
    expect(scenario).toMatchObject({ apps: [], notices: "hadoop" });
    expect(JSON.stringify(scenario.faults)).not.toContain("candidate");
  }
});

test("a client that submits nothing fails the first case, with what it printed", async () => {
  const client = ["sh", "-c", "ls $HADOOP_CONF_DIR; exit 9"];
  const flags = ["--hadoop", "--case", "basic.steady,resync.running,save.slow", "--json"];
  const { exitCode, stdout } = await usurp(["conform", ...flags, "--", ...client]);
  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    score: { savedGbSeconds: null },
    cases: [
      {
        verdict: "fail",
        breaches: [{ message: expect.stringContaining("exited with code 9") }],
        output: expect.stringContaining("yarn-site.xml"),
      },
      { verdict: "skipped", reason: "the AM made no call in basic.steady" },
      { verdict: "skipped", reason: "Hadoop's protocol has no call that saves a task" },
    ],
  });
});
