import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { commandWork } from "../../../services/gateway/launch-script.ts";
import { yarnLauncher } from "../../../services/gateway/launcher.ts";
import { withToken } from "../../../services/gateway/token-file.ts";
import { amToken } from "../../../services/gateway/tokens.ts";
import { Custody } from "../../../shared/runtime/launchers/custody.ts";

const ID = "container_1_0001_02_000001";
const ATTEMPT = "appattempt_1_0001_000002";

function workOf(command, variables = {}, tokens = Buffer.of()) {
  const environment = Object.entries(variables).map(([key, value]) => ({ key, value }));
  const context = { command: [command, "><LOG_DIR>/out"], environment, tokens, localResources: [] };
  return commandWork({ confDir: "/my conf", nodes: { port: 77 } }, context);
}

async function outputOf(work) {
  const custody = new Custody();
  onTestFinished(() => custody.close());
  const logFolder = join(custody.folder, "my logs");
  const launcher = yarnLauncher({ custody, logFolder, node: "nm258" });
  const code = await new Promise((exited) =>
    launcher.launch({ id: ID, attempt: ATTEMPT, am: true, work }, exited),
  );
  expect(code).toBe(0);
  return readFileSync(join(logFolder, "application_1_0001", ID, "out"));
}

test.each([
  ["markers", "echo {{PATHS}}", { PATHS: "{{HADOOP_CONF_DIR}}<CPS>lib" }, "/my conf:lib"],
  ["variables that refer to later ones", "echo $A", { A: "$B!", B: "{{C}}?", C: "c" }, "c?!"],
  ["variables that refer to each other", "echo $A", { A: "a$B", B: "b$A" }, "ab"],
  ["the NM's own variables", "echo $NM_HOST:$NM_PORT $CONTAINER_ID", { NM_HOST: "x" }, `127.1.1.2:77 ${ID}`],
  ["one round of escapes, as Spark writes them", `echo '\\$A \\"q\\" {{A}}'`, { A: "a" }, '$A "q" a'],
])("a launch context keeps its meaning: %s", async (_, command, variables, output) => {
  expect(String(await outputOf(workOf(command, variables)))).toBe(`${output}\n`);
});

test("a variable's name cannot hold shell code", () => {
  expect(() => workOf("true", { "A; true": "" })).toThrow("cannot name an environment variable");
});

test("an AM gets its attempt's token beside the client's own, and not the app's key", async () => {
  const key = Buffer.from("key");
  const given = withToken({ identifier: Buffer.alloc(300), password: key, kind: "OTHER", service: "s" });
  const work = workOf("(echo -n $USURP_APP_KEY; cat $HADOOP_TOKEN_FILE_LOCATION)", {}, given);
  work.environment.USURP_APP_KEY = key.toString("base64");
  expect(await outputOf(work)).toEqual(withToken(amToken(key, ATTEMPT), given));
});

test("a token file counts as Hadoop does, past what one byte holds", () => {
  const token = { identifier: Buffer.alloc(300), password: Buffer.of(), kind: "K", service: "" };
  const file = Array(129)
    .fill(token)
    .reduce((before, each) => withToken(each, before), undefined);
  expect(file.toString("hex", 0, 12)).toBe("4844545300" + "8f81" + "014b" + "8e012c");
});
