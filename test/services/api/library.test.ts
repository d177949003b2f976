import "../../support/bundle.ts";
import { readFileSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { InputError, simulate } from "../../../services/api/index.ts";
import { packagePath } from "../../../shared/package-path.ts";

test("the example on the library's page prints what it says", async () => {
  const [, input] = /```js\n(.*?)```/s.exec(readFileSync(packagePath("docs/library.md"), "utf8"));
  const { stdout } = await execa(process.execPath, ["--input-type=module"], { input, cwd: packagePath() });
  const lines = stdout.split("\n");
  expect(input).toContain(`// ${lines.pop()}\n`);
  expect(lines).toEqual(Array(4).fill(expect.stringContaining("is wanted for root.serve")));
});

test("a mistake rejects with InputError, and an abort resolves with an unknown verdict", async () => {
  await expect(simulate({ scenario: "rebalance", set: { polcy: "hadoop" } })).rejects.toThrow(InputError);
  const scenario = { cluster: { nodes: "1x4GB" }, apps: [{ tasks: [{ count: 1_000_000, duration: "1s" }] }] };
  expect(await simulate({ scenario, signal: AbortSignal.abort() })).toMatchObject({ verdict: "unknown" });
});
