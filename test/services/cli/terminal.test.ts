import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { table } from "../../../services/cli/table.ts";
import { safe, safeLines, shellWord } from "../../../services/cli/terminal.ts";
import { openLog } from "../../../services/cluster/live/logs.ts";
import { scratch } from "../../support/cli.ts";

test("no text can move the cursor, start an escape sequence or turn a line around", () => {
  expect(safe("a\x1b[2Jb\r\n\u009b\u202e")).toBe("a\\u001b[2Jb\\u000d\\u000a\\u009b\\u202e");
  expect(safeLines("a\r\n\x1bb\n")).toBe("a\\u000d\n\\u001bb\n");
  expect(safe("données 数据 <b>")).toBe("données 数据 <b>");
});

test("nor can a name in a role's log, which stays JSON", async () => {
  const [folder, name] = [scratch(), "a\u202e\u009b"];
  const log = await openLog(folder, "rm", "info");
  log.info({}, name);
  log.close();
  const line = readFileSync(join(folder, "rm.log"), "utf8");
  expect(line).toContain("a\\u202e\\u009b");
  expect(JSON.parse(line).msg).toBe(name);
});

test("a suggested word reaches the command as it was", () => {
  const words = fc.sample(fc.string({ unit: fc.constantFrom(..."a '\"$`\\!*?;#~=-é") }), {
    seed: 1,
    numRuns: 200,
  });
  const printed = execFileSync("sh", ["-c", `printf '%s\\n' ${words.map(shellWord).join(" ")}`], {
    encoding: "utf8",
  });
  expect(printed.split("\n").slice(0, -1)).toEqual(words);
});

test("a table aligns text left and figures right, by the width that a terminal gives them", () => {
  expect(
    table(
      ["app", { right: "tasks" }],
      [
        ["数据", 1_234_567],
        ["a\tb", 1],
      ],
    ),
  ).toEqual(["  app           tasks", "  数据      1,234,567", "  a\\u0009b          1"]);
});
