import { once } from "node:events";
import { expect, test } from "vitest";
import { hadoopScenario, runnableHadoopCases } from "../../../../services/conformance/hadoop/cases.ts";
import { usurp } from "../../../support/cli.ts";

const SUBMIT = [process.execPath, "--import", "tsx", `${import.meta.dirname}/submit.ts`];

test("every case that fits a Hadoop app is a scenario that leaves the app to the client", () => {
  const scenarios = runnableHadoopCases({}).map(hadoopScenario);
  expect(scenarios).toHaveLength(30);
  for (const scenario of scenarios) {
    expect(scenario).toMatchObject({ apps: [], notices: "hadoop" });
    expect(JSON.stringify(scenario.faults)).not.toContain("candidate");
  }
});

test.each([
  [["no such"], /"no such" is not on the PATH; give the program and its arguments as separate words/],
  [["./README.md"], /"\.\/README\.md" is not an executable file/],
  [["sh", "-c", "ls $HADOOP_CONF_DIR; exit 9"], /exited with code 9 and submitted no app.*yarn-site\.xml/s],
  [
    [...SUBMIT, "true", '{"resource":{"memory":900000,"vcores":1}}'],
    /the RM refused the client's app: .*900/,
  ],
])("the client %j is a mistake, and no failure of an AM", async (client, message) => {
  const { exitCode, stderr, stdout } = await usurp(["conform", "--hadoop", "--json", "--", ...client]);
  expect([exitCode, stdout, stderr]).toEqual([2, "", expect.stringMatching(message)]);
});

test("a slow client's wait is explained, and Ctrl-C blames nobody", async () => {
  const run = usurp(["conform", "--hadoop", "--quick", "--", "sleep", "600"]);
  expect(`${await once(run.stderr, "data")}`).toContain("can take a minute");
  run.kill("SIGINT");
  expect(await run).toMatchObject({ exitCode: 3, stdout: expect.stringContaining("it was interrupted") });
});

test("an AM that its client submits, and that crashes, fails the first case with what it printed", async () => {
  const flags = ["--hadoop", "--case", "basic.steady,resync.running,save.slow", "--json"];
  const { exitCode, stdout } = await usurp(["conform", ...flags, "--", ...SUBMIT, "echo boom; exit 9"]);
  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    score: { savedGbSeconds: null },
    cases: [
      {
        verdict: "fail",
        breaches: [{ message: expect.stringContaining("exited with code 9") }],
        output: expect.stringContaining("boom"),
      },
      { verdict: "skipped", reason: "the AM made no call in basic.steady" },
      { verdict: "skipped", reason: "Hadoop's protocol has no call that saves a task" },
    ],
  });
});
