import { readFileSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packagePath } from "../../../shared/package-path.ts";
import { scratch, usurp } from "../../support/cli.ts";

test("a suggested command runs as typed, with no usurp on the path", async () => {
  const cwd = scratch();
  const { stdout } = await usurp(["sim", "yarn-568"], { cwd });
  const line = stdout.split("Try next\n")[1].split("\n")[0];
  expect((await execa("sh", ["-c", line], { cwd })).stdout).toMatch(/^PASS/);
});

test("the example policy passes the command in its own header", async () => {
  const source = readFileSync(packagePath("docs/examples/one-for-one.mjs"), "utf8");
  const words = /usurp (sim .*)/.exec(source)[1].split(" ");
  const { stdout } = await usurp(words, { cwd: scratch({ "one-for-one.mjs": source }) });
  expect(stdout).toMatch(/^PASS/);
});
