import { readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packagePath } from "../../shared/package-path.ts";
import { scratch } from "../support/cli.ts";

test("building again touches no file that a running command may load, and prunes stale chunks", async () => {
  const cwd = scratch();
  symlinkSync(packagePath("services"), join(cwd, "services"));
  const build = () => execa(process.execPath, [packagePath("deploy/bundle.mjs")], { cwd });
  const identities = () =>
    readdirSync(join(cwd, "dist")).map((name) => {
      const { ino, mtimeMs } = statSync(join(cwd, "dist", name));
      return [name, ino, name === "usurp.js" || mtimeMs];
    });
  await build();
  const before = identities();
  writeFileSync(join(cwd, "dist/chunk-STALE.js"), "");
  await build();
  expect(identities()).toEqual(before);
}, 60_000);
